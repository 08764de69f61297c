package inventory

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/updrift/updrift/inventory/internal/capture"
	"github.com/updrift/updrift/inventory/internal/history"
	"github.com/updrift/updrift/inventory/internal/hostfs"
	"github.com/updrift/updrift/inventory/internal/rpmdb"
	"github.com/updrift/updrift/inventory/internal/text"
)

var errNoListing = errors.New("it holds no list of packages: no packages.txt, installed-rpms or database in var/lib/rpm")

// databaseFiles are where rpm's database may be. A system that was upgraded in place can have a Packages left over.
var databaseFiles = []string{"/var/lib/rpm/rpmdb.sqlite", "/usr/lib/sysimage/rpm/rpmdb.sqlite", "/var/lib/rpm/Packages", "/rpmdb.sqlite", "/Packages"}

// listingFiles are where a host's files may list its packages, the fullest first.
var listingFiles = slices.Concat([]string{capture.PackagesFile}, databaseFiles, []string{
	"/installed-rpms", "/sos_commands/rpm/package-data", "/sos_commands/rpm/*rpm_*-qa*",
	"/sos_commands/yum/yum*_list_installed", "/sos_commands/dnf/dnf*_list_*installed",
})

// hostSource is a host's capture, opened, whatever form it came in.
type hostSource struct {
	path    string // as the user gave it
	dir     string // of the host's files, if they are on disk
	tree    *hostfs.Tree
	where   string      // the listing, for messages
	raw     []byte      // the listing as it was saved
	listing string      // its text, after decode; "" for an rpm database
	log     []byte      // of an SQLite database
	others  []hostPlace // further captures of the host
}

// openHost takes the directory if it lists packages, and else the first file, with the directory's settings.
func openHost(place hostPlace) (*hostSource, error) {
	s := &hostSource{path: place.dir, tree: hostfs.FromFiles(nil)}
	err := errNoListing
	if place.dir != "" {
		if err = s.openDir(place.dir, place.listing); errors.Is(err, errNoListing) {
			err = s.openDir(reportIn(place.dir), place.listing)
		}
	}
	if other := otherListing(s.tree, "/"+s.where); other != "" {
		s.others = append(s.others, hostPlace{name: place.name, dir: place.dir, listing: other})
	}
	for _, file := range place.files {
		if !errors.Is(err, errNoListing) {
			s.others = append(s.others, hostPlace{name: place.name, files: []string{file}})
			continue
		}
		s.path = file
		err = s.openFile(file)
	}
	if err != nil {
		s.tree.Close()
		return nil, fmt.Errorf("%s: %w", s.path, err)
	}
	return s, nil
}

func (s *hostSource) openDir(dir, listing string) error {
	tree, err := hostfs.OpenDir(dir)
	if err != nil {
		return err
	}
	s.dir = dir
	if listing != "" {
		return s.useTree(tree, []string{listing})
	}
	return s.useTree(tree, listingFiles)
}

func (s *hostSource) openFile(file string) error {
	tree, raw, err := hostfs.OpenFile(file, wantedFromArchive)
	if err != nil {
		return err
	}
	if tree == nil {
		if s.raw = raw; rpmdb.Is(raw) {
			if s.log, err = text.ReadFile(file+"-wal", hostfs.MaxFile); !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		return nil
	}
	s.dir = ""
	if err = s.useTree(tree, listingFiles); errors.Is(err, errNoListing) {
		return errors.New(err.Error()) // unlike an empty directory, this is not "no capture"
	}
	return err
}

func wantedFromArchive(name string) bool {
	for _, start := range []string{
		"/etc/", "/cluster/", "/usr/lib/os-release", "/var/lib/dnf/modulefailsafe/", history.Database, "/sos_commands/rpm/", "/sos_commands/kernel/uname",
	} {
		if strings.HasPrefix(name, start) && !strings.HasPrefix(name, "/etc/selinux/") {
			return true
		}
	}
	return slices.ContainsFunc(wantedFiles, func(pattern string) bool {
		ok, _ := path.Match(pattern, strings.TrimSuffix(name, "-wal"))
		return ok
	})
}

var wantedFiles = slices.Concat(listingFiles, dateFiles, []string{
	capture.FactsFile, capture.HistoryFile, capture.SetupFile, "/uname", "/run/ostree-booted", "/var/lib/rpm", "/*/*.repo", "/*/*/*.repo",
})

// useTree takes the first listing that has any content: a sosreport leaves an empty
// file where a command timed out.
func (s *hostSource) useTree(tree *hostfs.Tree, patterns []string) error {
	s.tree.Close()
	s.tree = tree
	failure := errNoListing
	for _, pattern := range patterns {
		files, err := tree.Glob(pattern)
		if err != nil {
			return err
		}
		for _, file := range files {
			limit := int64(hostfs.MaxText)
			if slices.Contains(databaseFiles, file) {
				limit = hostfs.MaxFile
			}
			raw, err := tree.Bytes(file, limit)
			switch {
			case file == capture.PackagesFile && err != nil:
				return err
			case file == capture.PackagesFile || len(raw) > 0:
				s.where, s.raw = file[1:], raw
				s.log, err = writeAheadLog(tree, file)
				return err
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
	for _, file := range dateFiles {
		content, _ := s.tree.Text(file)
		// A zone's abbreviation does not give its offset, so this may be hours out.
		if at, err := time.ParseInLocation(time.UnixDate, strings.TrimSpace(content), time.UTC); err == nil {
			facts.Time = at.UTC()
		}
	}
	return facts, nil
}

// dateFiles are where a sosreport notes its time, the best last.
var dateFiles = []string{"/sos_commands/general/date", "/sos_commands/date/date", "/sos_commands/date/date_--utc"}
