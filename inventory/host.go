package inventory

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/updrift/updrift/inventory/internal/capture"
	"github.com/updrift/updrift/inventory/internal/conffile"
	"github.com/updrift/updrift/inventory/pkgconf"
)

// Host is one machine as it was captured. Hosts share their parts, so all are read-only.
type Host struct {
	Name     string
	Listing  *Listing  // the same pointer for hosts with the same packages, in any order
	Settings *Settings // the same pointer for hosts with the same settings

	// Manager is yum where the capture does not tell. Then ManagerKnown is false, and As gives the other.
	Manager        pkgconf.Manager
	ManagerKnown   bool
	ManagerVersion string // such as 3.4.3 or 4.14.0; "" if its package is not listed

	Arch     string    // as uname -m prints it; x86_64 if nothing tells
	Kernel   string    // the running one, as uname -r prints it; "" if not captured
	Atomic   bool      // an Atomic or other ostree host
	Captured time.Time // in UTC; zero if the capture does not say

	NodeConfig *NodeConfig // nil if it was not captured
	Cluster    LiveCluster // of an OpenShift master
	Installer  string      // the version-release of openshift-ansible where collect ran, if it was installed

	Records   *Records        // nil on a yum host; the same pointer for hosts with the same
	OSRelease OSRelease       // empty if it was not captured
	Facts     json.RawMessage // the object "ansible_facts" of facts.json; nil if there is none

	Gaps  []pkgconf.Gap
	Notes []string // assumptions and warnings, without the host's name

	listedIn     string // the file that lists the packages, from the hosts' directory
	facts        conffile.Facts
	caches       []capture.Cache
	reading      *reading
	captureGaps  []pkgconf.Gap // those that do not come from the settings
	captureNotes []string
}

// LoadHost reads one host: a directory laid out like the host's own files, a sosreport
// or its archive, the collector's output, a list of packages or an rpm database.
func LoadHost(path string) (*Host, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	place := hostPlace{name: filepath.Base(absolute), dir: path}
	if !info.IsDir() {
		place = hostPlace{name: trimHostSuffix(filepath.Base(path)), files: []string{path}}
	}
	var l hostLoader
	h, err := l.load(place)
	if err != nil {
		return nil, err
	}
	return l.finish([]*Host{h})[place.name], nil
}

// LoadHosts reads the named hosts from dir, where each is the directory NAME or a file
// such as NAME.txt. A name with no capture is absent from the result.
func LoadHosts(dir string, names []string) (map[string]*Host, error) {
	places, err := findHosts(dir)
	if err != nil {
		return nil, err
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	hosts, errs := make([]*Host, len(names)), make([]error, len(names))
	var l hostLoader
	var workers errgroup.Group
	workers.SetLimit(min(runtime.GOMAXPROCS(0), maxHostReaders))
	for batch := 0; batch < len(names); batch += hostsPerBatch {
		workers.Go(func() error {
			for i := batch; i < min(batch+hostsPerBatch, len(names)); i++ {
				if place, ok := places[names[i]]; ok {
					hosts[i], errs[i] = l.load(place)
				}
			}
			return nil
		})
	}
	_ = workers.Wait() // errs is in the order of the names, so the same input gives the same error
	for _, err := range errs {
		if err != nil && !errors.Is(err, errNoListing) {
			return nil, err
		}
	}
	return l.finish(hosts), nil
}

const (
	maxHostReaders = 16 // each holds a listing in memory
	hostsPerBatch  = 8  // a goroutine for each host would cost as much as reading a plain list
)

// HostNames returns the sorted names of the hosts that dir may hold.
func HostNames(dir string) ([]string, error) {
	places, err := findHosts(dir)
	return slices.Sorted(maps.Keys(places)), err
}

// hostPlace says where a host's capture is. It may have a directory and files.
type hostPlace struct {
	name, dir string
	files     []string
	listing   string // in dir, if it is not the first that is there
}

// findHosts works from the directory's entries, so no host name is ever used as a path.
func findHosts(dir string) (map[string]hostPlace, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the hosts' captures: %w", err)
	}
	places := make(map[string]hostPlace, len(entries))
	for _, e := range entries {
		path, isDir := filepath.Join(dir, e.Name()), e.IsDir()
		if e.Type() == fs.ModeSymlink {
			info, err := os.Stat(path)
			isDir = err == nil && info.IsDir()
		}
		name := e.Name()
		if !isDir {
			name = trimHostSuffix(name)
		}
		if strings.HasPrefix(e.Name(), ".") || !isDir && name == e.Name() {
			continue
		}
		place := places[name]
		if place.name = name; isDir {
			place.dir = path
		} else if strings.HasSuffix(path, ".txt") {
			place.files = slices.Insert(place.files, 0, path)
		} else {
			place.files = append(place.files, path)
		}
		places[name] = place
	}
	return places, nil
}

func trimHostSuffix(file string) string {
	for _, suffix := range []string{".txt", ".json", ".txt.gz", ".tar", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2", ".tar.zst"} {
		if name, ok := strings.CutSuffix(file, suffix); ok {
			return name
		}
	}
	return file
}
