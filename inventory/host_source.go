package inventory

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/internal/capture"
	"github.com/updrift/updrift/inventory/internal/hostfs"
	"github.com/updrift/updrift/inventory/internal/rpmdb"
	"github.com/updrift/updrift/inventory/internal/text"
)

var errNoListing = errors.New("it holds no list of packages: no packages.txt, var/lib/rpm/Packages or installed-rpms")

// listingFiles are where a host's files may list its packages, the fullest first.
func listingFiles() []string {
	return []string{
		capture.PackagesFile, "/var/lib/rpm/Packages", "/Packages",
		"/installed-rpms", "/sos_commands/rpm/package-data", "/sos_commands/rpm/*rpm_*-qa*",
		"/sos_commands/yum/yum*_list_installed", "/sos_commands/dnf/dnf*_list_*installed",
	}
}

// hostSource is a host's capture, opened, whatever form it came in.
type hostSource struct {
	path    string // as the user gave it
	dir     string // of the host's files, if they are on disk
	tree    *hostfs.Tree
	where   string // the listing, for messages
	raw     []byte // the listing as it was saved
	listing string // its text, after decode; "" for an rpm database
	notes   []string
}

func openHost(place hostPlace) (*hostSource, error) {
	s := &hostSource{path: place.dir, tree: hostfs.FromFiles(nil)}
	err := errNoListing
	if place.dir != "" {
		if err = s.openDir(place.dir); errors.Is(err, errNoListing) {
			err = s.openDir(reportIn(place.dir))
		}
	}
	switch {
	case place.file == "":
	case errors.Is(err, errNoListing):
		s.path = place.file
		err = s.openFile(place.file)
	default:
		s.notes = append(s.notes, "the host has both a directory and a file; the directory was read")
	}
	if err != nil {
		s.tree.Close()
		return nil, fmt.Errorf("%s: %w", s.path, err)
	}
	return s, nil
}

func (s *hostSource) openDir(dir string) error {
	tree, err := hostfs.OpenDir(dir)
	if err != nil {
		return err
	}
	s.dir = dir
	return s.useTree(tree)
}

func (s *hostSource) openFile(file string) error {
	tree, raw, err := hostfs.OpenFile(file, wantedFromArchive)
	if err != nil {
		return err
	}
	if tree == nil {
		s.raw = raw
		return nil
	}
	s.dir = ""
	if err = s.useTree(tree); errors.Is(err, errNoListing) {
		return errors.New(err.Error()) // unlike an empty directory, this is not "no capture"
	}
	return err
}

func wantedFromArchive(name string) bool {
	for _, dir := range []string{"/etc/", "/cluster/", "/usr/lib/os-release", "/sos_commands/rpm/", "/sos_commands/kernel/uname"} {
		if strings.HasPrefix(name, dir) && !strings.HasPrefix(name, "/etc/selinux/") {
			return true
		}
	}
	return slices.ContainsFunc(append(listingFiles(), capture.FactsFile, "/uname", "/run/ostree-booted", "/*/*.repo", "/*/*/*.repo"),
		func(pattern string) bool {
			ok, _ := path.Match(pattern, name)
			return ok
		})
}

// useTree takes the first listing that has any content: a sosreport leaves an empty
// file where a command timed out.
func (s *hostSource) useTree(tree *hostfs.Tree) error {
	s.tree.Close()
	s.tree = tree
	failure := errNoListing
	for _, pattern := range listingFiles() {
		files, err := tree.Glob(pattern)
		if err != nil {
			return err
		}
		for _, file := range files {
			raw, err := tree.Bytes(file, hostfs.MaxFile)
			switch {
			case file == capture.PackagesFile && err != nil:
				return err
			case file == capture.PackagesFile || len(raw) > 0:
				s.where, s.raw = file[1:], raw
				return nil
			case err == nil:
				failure = fmt.Errorf("%s: it lists no package", file[1:])
			case errors.Is(err, hostfs.ErrDangling):
				failure = err
			default:
				return err
			}
		}
	}
	return failure
}

// decode sets the listing. If that proves to be the collector's output, it brings its own files.
func (s *hostSource) decode() error {
	if rpmdb.Is(s.raw) {
		return nil
	}
	if s.listing = text.Decode(s.raw); !capture.IsOutput(s.listing) {
		return nil
	}
	files, err := capture.ParseOutput(s.listing)
	if err != nil {
		return err
	}
	s.tree.Close()
	s.tree, s.listing, s.where = hostfs.FromFiles(files), files[capture.PackagesFile], "@packages"
	return nil
}

// reportIn returns the sosreport that was unpacked into dir, or else dir.
func reportIn(dir string) string {
	entries, _ := os.ReadDir(dir)
	if len(entries) == 1 && entries[0].IsDir() && strings.HasPrefix(entries[0].Name(), "sosreport") {
		return filepath.Join(dir, entries[0].Name())
	}
	return dir
}

var machine = regexp.MustCompile(`^(x86_64|i[3-6]86|aarch64|armv\d\w*|ppc64(le)?|s390x|riscv64)$`)

// facts returns what the collector noted, or what a sosreport shows of the same.
func (s *hostSource) facts() (capture.Facts, error) {
	if s.tree.Exists(capture.FactsFile) {
		content, err := s.tree.Text(capture.FactsFile)
		if err != nil {
			return capture.Facts{}, err
		}
		facts, err := capture.ParseFacts(content)
		if err != nil {
			err = fmt.Errorf("%s: %w", capture.FactsFile[1:], err)
		}
		return facts, err
	}
	facts := capture.Facts{Atomic: s.tree.Exists("/run/ostree-booted")}
	for _, file := range []string{"/sos_commands/kernel/uname_-a", "/uname"} {
		if !s.tree.Exists(file) {
			continue
		}
		content, _ := s.tree.Text(file)
		if f := strings.Fields(content); len(f) > 2 && f[0] == "Linux" {
			facts.Kernel = f[2]
			if i := slices.IndexFunc(f, machine.MatchString); i >= 0 {
				facts.Arch = f[i]
			}
		}
	}
	return facts, nil
}
