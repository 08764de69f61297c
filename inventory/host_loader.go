package inventory

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"

	"github.com/updrift/updrift/inventory/internal/pkglist"
	"github.com/updrift/updrift/inventory/internal/yumconf"
	"github.com/updrift/updrift/inventory/pkgconf"
)

// hostLoader reads hosts concurrently, and makes them share whatever is the same.
// The zero value is ready for use.
type hostLoader struct {
	builds pkglist.Builds

	mu       sync.Mutex
	byLines  map[linesKey]*Listing
	byDigest map[string]*Listing
	settings map[settingsKey]*sharedSettings
	stores   sync.Map // by directory: *capture.Store
}

// loadedHost is a Host that still lacks its Settings.
type loadedHost struct {
	Host
	settings *sharedSettings
}

// settingsKey is the same for hosts whose yum settings need to be parsed only once.
type settingsKey struct {
	files    [sha256.Size]byte
	platform string
}

// sharedSettings holds the settings of the host whose name sorts first, so that it
// does not depend on timing whose client certificate stands for all.
type sharedSettings struct {
	mu        sync.Mutex
	host, dir string
	*yumconf.Settings
}

func (l *hostLoader) load(place hostPlace) (*loadedHost, error) {
	source, err := openHost(place)
	if err != nil {
		return nil, err
	}
	defer func() { source.tree.Close() }()
	h := &loadedHost{Host: Host{Name: place.name, Notes: source.notes}}
	if err := l.read(h, source); err != nil {
		return nil, fmt.Errorf("%s: %w", source.path, err)
	}
	return h, nil
}

func (l *hostLoader) read(h *loadedHost, source *hostSource) error {
	facts, err := l.readListing(&h.Host, source)
	if err != nil {
		return err
	}
	if facts.Stale {
		h.Gaps = append(h.Gaps, pkgconf.Gap{
			Subject: "stale capture", Message: "the last run of collect failed on the host, so its capture is from an earlier run",
			Advice: "Run `updrift collect` again with --resume.",
		})
	}
	for _, path := range facts.Unreadable {
		if message := "the collector could not read " + path; strings.HasPrefix(path, "/etc/origin") {
			h.Notes = append(h.Notes, message+"; run it as root, with --become")
		} else {
			h.Gaps = append(h.Gaps, pkgconf.Gap{Subject: path, Message: message, Advice: "Run `updrift collect` as root, with --become."})
		}
	}
	platform := h.Listing.platform
	h.Kernel, h.Atomic = facts.Kernel, facts.Atomic || platform.atomic
	h.Arch, h.Captured, h.Installer = cmp.Or(platform.arch, facts.Arch, "x86_64"), facts.Time, facts.Installer
	h.Manager, h.ManagerVersion = platform.manager(source.tree, readOSRelease(source.tree))
	h.ManagerKnown, h.Manager = h.Manager != "", cmp.Or(h.Manager, pkgconf.Yum)
	if h.Cluster, err = readCluster(source.tree, source.path); err != nil {
		return err
	}
	if h.settings, err = l.readSettings(h, source); err != nil {
		return err
	}
	h.NodeConfig, err = readNodeConfig(source.tree)
	return err
}

func (l *hostLoader) readSettings(h *loadedHost, source *hostSource) (*sharedSettings, error) {
	key := settingsKey{yumconf.Fingerprint(source.tree), h.Listing.platform.key + h.Arch}
	l.mu.Lock()
	if l.settings == nil {
		l.settings = map[settingsKey]*sharedSettings{}
	}
	if l.settings[key] == nil {
		l.settings[key] = &sharedSettings{}
	}
	shared := l.settings[key]
	l.mu.Unlock()

	shared.mu.Lock()
	defer shared.mu.Unlock()
	if shared.Settings != nil && shared.host < h.Name {
		return shared, nil
	}
	settings, err := yumconf.Read(source.tree, h.Listing.yumFacts())
	if err != nil || settings.Unusual {
		return &sharedSettings{dir: source.dir, Settings: settings}, err
	}
	shared.host, shared.dir, shared.Settings = h.Name, source.dir, settings
	return shared, nil
}

// finish completes hosts, which are in the order of their names, with nil for those absent.
func (l *hostLoader) finish(hosts []*loadedHost) map[string]*Host {
	l.builds.Index()
	result := make(map[string]*Host, len(hosts))
	made := map[*sharedSettings]*Settings{}
	distinct := settingsSet{}
	for _, h := range hosts {
		if h == nil {
			continue
		}
		if made[h.settings] == nil {
			made[h.settings] = distinct.add(newSettings(h.settings.Settings, h.settings.dir))
		}
		host := h.Host
		host.Settings = made[h.settings]
		host.Notes = append(host.Notes, h.settings.Notes...)
		host.Gaps = append(host.Gaps, h.settings.Gaps...)
		if host.Settings.Stock && host.Listing.Has("yum-plugin-versionlock") && !host.Settings.Versionlock {
			host.Notes = append(host.Notes, "yum-plugin-versionlock is installed, but its settings were not captured, so no locks are assumed")
		}
		result[h.Name] = &host
	}
	return result
}
