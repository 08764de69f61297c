package inventory

import "github.com/updrift/updrift/repo/index"

// WithPlugins returns the host as one that has the manager's plugins which are among some
// packages, for [Host.WithFiles] to read their settings.
func (h *Host) WithPlugins(installed *index.Set) *Host {
	listing, other := *h.Listing, *h
	listing.platform.yumPlugins, listing.platform.dnfPlugins = nil, nil
	for _, p := range installed.Packages() {
		listing.platform.noticePlugin(p.Name())
	}
	other.Listing = &listing
	return &other
}
