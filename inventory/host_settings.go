package inventory

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/updrift/updrift/inventory/internal/conffile"
	"github.com/updrift/updrift/inventory/internal/dnfconf"
	"github.com/updrift/updrift/inventory/internal/hostfs"
	"github.com/updrift/updrift/inventory/internal/yumconf"
	"github.com/updrift/updrift/inventory/pkgconf"
)

// readers holds what reads each manager's files.
var readers = map[pkgconf.Manager]func(*hostfs.Tree, conffile.Facts) (*conffile.Settings, error){
	pkgconf.Yum: yumconf.Read,
	pkgconf.DNF: dnfconf.Read,
}

// readSettings takes the files of a manager that has no reader for yum's.
func readSettings(m pkgconf.Manager, tree *hostfs.Tree, facts conffile.Facts) (*conffile.Settings, error) {
	if read := readers[m]; read != nil {
		return read(tree, facts)
	}
	return yumconf.Read(tree, facts)
}

// reading is one set of settings' files, and what a manager makes of them. Hosts with
// the same files share that of the one whose name sorts first, so that it does not
// depend on timing whose client certificate stands for all.
type reading struct {
	mu        sync.Mutex
	host, dir string
	files     map[string]string
	read      *conffile.Settings
	settings  *Settings
	byDNF     *reading // of the same files, once As has asked
}

// use completes a host with what a reading says.
func (h *Host) use(r *reading) {
	h.reading, h.Settings = r, r.settings
	h.Gaps, h.Notes = slices.Concat(h.captureGaps, r.read.Gaps), slices.Concat(h.captureNotes, r.read.Notes)
}

// Files returns a copy of the manager's files as they were captured, by their path on the
// host. A path that ends in a slash is a directory. They may hold passwords.
func (h *Host) Files() map[string]string { return maps.Clone(h.reading.files) }

// WithFiles returns the host with its settings read from these files, which are its Files after an edit.
func (h *Host) WithFiles(files map[string]string) (*Host, error) {
	r, err := h.reread(files)
	if err != nil {
		return nil, err
	}
	edited := *h
	edited.use(r)
	return &edited, nil
}

func (h *Host) reread(files map[string]string) (*reading, error) {
	read, err := readSettings(h.Manager, hostfs.FromFiles(files), h.settingsFacts())
	if err != nil {
		return nil, err
	}
	return &reading{dir: h.reading.dir, files: files, read: read, settings: settingsSet{}.add(newSettings(read, h.reading.dir))}, nil
}

// As returns the host as one that runs the manager, unless its capture tells which it runs.
func (h *Host) As(m pkgconf.Manager) *Host {
	if h.ManagerKnown || m != pkgconf.DNF || h.Manager == m {
		return h
	}
	other := *h
	other.Manager = m
	h.reading.mu.Lock()
	defer h.reading.mu.Unlock()
	if h.reading.byDNF == nil {
		r, err := other.reread(h.reading.files)
		if err != nil {
			r, _ = other.reread(nil) // with no files, there is nothing to refuse
			r.read.Gaps = append(r.read.Gaps, pkgconf.Gap{Subject: "dnf settings", Message: "dnf cannot read the host's settings: " + err.Error()})
		}
		h.reading.byDNF = r
	}
	other.use(h.reading.byDNF)
	return &other
}

// settingsFacts returns what the manager knows without its own files.
func (h *Host) settingsFacts() conffile.Facts {
	facts, p := h.facts, h.Listing.platform
	facts.Arch, facts.Releasever = h.Arch, h.Listing.releasever
	plugins, listed := slices.Concat(p.yumPlugins, facts.Installed), p.yum != ""
	if h.Manager == pkgconf.DNF {
		plugins, listed = slices.Concat(p.dnfPlugins, facts.Installed), p.dnf != ""
		for i, name := range plugins {
			plugins[i] = dnfconf.PluginName(name)
		}
		facts.Release, facts.PlatformID = dnfReleaseOf(h.OSRelease, p), cmp.Or(h.OSRelease["PLATFORM_ID"], p.platformID(h.OSRelease))
	}
	facts.Installed = slices.Compact(slices.Sorted(slices.Values(plugins)))
	facts.AllInstalled = listed && !h.OSRelease.isDebian()
	return facts
}
