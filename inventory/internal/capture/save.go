package capture

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/updrift/updrift/inventory/internal/dnfconf"
	"github.com/updrift/updrift/inventory/internal/hostfs"
	"github.com/updrift/updrift/inventory/internal/pkglist"
)

// Writer adds hosts to a capture. It is not safe for concurrent use.
type Writer struct {
	// Installer returns the controller's build of openshift-ansible, or "". It is asked only for a host of OpenShift's.
	Installer func() string

	dir     string
	builds  pkglist.Builds
	store   *Store
	objects map[*pkglist.Build]string
}

// NewWriter returns a writer of the capture in dir, which it creates if need be.
func NewWriter(dir string) (*Writer, error) {
	w := &Writer{dir: dir, objects: map[*pkglist.Build]string{}}
	w.store = NewStore(dir, &w.builds)
	return w, os.MkdirAll(dir, fs.ModePerm)
}

// Save stores a host's output, in place of an earlier capture, and returns what
// makes it incomplete, if anything does.
func (w *Writer) Save(host, output string) (warnings []string, err error) {
	if err := w.checkReplaceable(host); err != nil {
		return nil, err
	}
	files, err := ParseOutput(output)
	if err != nil {
		return nil, err
	}
	facts, err := ParseFacts(files[FactsFile])
	if err != nil {
		return nil, err
	}
	list, err := pkglist.Parse(files[PackagesFile], &w.builds)
	if err != nil {
		return nil, fmt.Errorf("rpm -qa: %w", err)
	}
	var relations string
	if files[PackagesFile], relations, err = w.putPackages(list.Entries, files[dnfconf.MainFile] != ""); err != nil {
		return nil, err
	}
	files[FactsFile] += "relations " + relations + "\n"
	if facts.Atomic || slices.ContainsFunc(list.Entries, isOpenShift) {
		if build := w.Installer(); build != "" {
			files[FactsFile] += "installer " + build + "\n"
		}
	}
	for _, fault := range list.Faults {
		files[PackagesFile] += "error: " + fault.Message + "\n"
	}
	if len(list.Faults) > 0 {
		warnings = append(warnings, list.Faults[0].Message)
	}
	for _, path := range facts.Unreadable {
		warnings = append(warnings, "cannot read "+path)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if name != FactsFile {
			files[FactsFile] += fmt.Sprintf("file %d %s %s\n", len(files[name]), objectName(files[name]), name)
		}
	}
	aside, err := w.replace(host, files)
	if len(aside) > 0 {
		warnings = append(warnings, fmt.Sprintf("moved to %s/: %s", asideDir, strings.Join(aside, ", ")))
	}
	return warnings, err
}

func isOpenShift(e pkglist.Entry) bool {
	return strings.HasPrefix(e.NEVRA.Name, "atomic-openshift") || e.NEVRA.Name == "origin" || strings.HasPrefix(e.NEVRA.Name, "origin-")
}

// putPackages stores the relations, and returns the plain list and the name of its object.
// dnf goes by the database's order.
func (w *Writer) putPackages(entries []pkglist.Entry, keepOrder bool) (plain, relations string, err error) {
	var lines, names []string
	for _, e := range entries {
		lines = append(lines, e.NEVRA.String()+"\n")
		if e.Build == nil {
			continue
		}
		if w.objects[e.Build] == "" {
			name, err := w.store.put(pkglist.Format(e.Build.Header))
			if err != nil {
				return "", "", err
			}
			w.objects[e.Build] = name
		}
		names = append(names, w.objects[e.Build]+"\n")
	}
	if len(lines) == 0 {
		lines = []string{"empty\n"}
	}
	if !keepOrder {
		slices.Sort(lines)
	}
	slices.Sort(names)
	relations, err = w.store.put(strings.Join(names, ""))
	return strings.Join(lines, ""), relations, err
}

// checkReplaceable keeps a host's name from leading out of the capture, and a
// directory that collect did not write from being removed.
func (w *Writer) checkReplaceable(host string) error {
	if host == "" || host[0] == '.' || strings.ContainsAny(host, "/\x00") {
		return errors.New("the name cannot be that of a directory; give the host an alias in the inventory")
	}
	info, err := os.Lstat(filepath.Join(w.dir, host))
	if err != nil {
		return nil
	}
	if _, err := w.facts(host); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is in the way, and collect did not write it; move it or choose another directory", filepath.Join(w.dir, host))
	}
	return nil
}

func (w *Writer) facts(host string) (Facts, error) {
	f, err := os.OpenInRoot(w.dir, filepath.Join(host, FactsFile))
	if err != nil {
		return Facts{}, err
	}
	defer func() { _ = f.Close() }()
	content, err := io.ReadAll(io.LimitReader(f, hostfs.MaxSetting))
	if err != nil {
		return Facts{}, err
	}
	return ParseFacts(string(content))
}

// Captured returns the hosts that have a capture which is not stale.
func (w *Writer) Captured() ([]string, error) {
	entries, err := os.ReadDir(w.dir)
	var hosts []string
	for _, e := range entries {
		if facts, err := w.facts(e.Name()); err == nil && !facts.Stale {
			hosts = append(hosts, e.Name())
		}
	}
	return hosts, err
}

// MarkStale notes in a host's earlier capture that it could not be renewed, and
// reports whether there is one.
func (w *Writer) MarkStale(host string) (bool, error) {
	facts, err := w.facts(host)
	if err != nil || w.checkReplaceable(host) != nil {
		return false, nil
	}
	file := filepath.Join(w.dir, host, FactsFile)
	content, err := os.ReadFile(file)
	if err != nil || facts.Stale {
		return true, err
	}
	return true, renameio.WriteFile(file, append(bytes.TrimSpace(content), "\nstale\n"...), 0o666)
}
