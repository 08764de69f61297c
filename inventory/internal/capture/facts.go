// Package capture is the collector and the two forms of its result: the text that it
// prints on one host, and the directory in which many hosts' results are kept.
package capture

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// The files that a capture adds to a host's own.
const (
	FactsFile    = "/capture.txt"
	PackagesFile = "/packages.txt"
	HistoryFile  = "/history.txt"
	SetupFile    = "/facts.json"
)

// A capture opens with this word and the version of its format.
const (
	magic   = "updrift-capture"
	version = "1"
)

// Facts are what a capture says besides packages and settings.
type Facts struct {
	Collected bool // the collector made it
	Whole     bool // and read dnf's files, the plugins and the caches too, as the first did not

	Kernel, Arch string
	Atomic       bool
	Time         time.Time
	Installer    string // the controller's build of openshift-ansible

	YumPlugins, DNFPlugins []string // those whose code is there
	Caches                 []Cache  // nil unless the collector could look

	Relations  string    // the object in the Store that lists the host's builds
	Files      []Written // what collect wrote
	Unreadable []string  // paths that the collector's user could not read
	Stale      bool      // a later attempt to capture the host failed
}

// Cache is a directory that holds a repomd.xml, with the checksums that it gives for the primary metadata.
type Cache struct {
	Dir       string
	Checksums []string
}

// Written is a file as collect wrote it.
type Written struct {
	Path, SHA256 string
	Size         int64
}

// ParseFacts reads FactsFile, which has a word and its value on each line. It ignores the words that it does not need.
func ParseFacts(content string) (Facts, error) {
	first, rest, _ := strings.Cut(strings.TrimSpace(content), "\n")
	if err := checkVersion(first); err != nil {
		return Facts{}, err
	}
	f := Facts{Collected: true}
	texts := map[string]*string{"kernel": &f.Kernel, "arch": &f.Arch, "installer": &f.Installer, "relations": &f.Relations}
	lists := map[string]*[]string{"yum-plugin": &f.YumPlugins, "dnf-plugin": &f.DNFPlugins, "unreadable": &f.Unreadable}
	for line := range strings.Lines(rest) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), " "); {
		case texts[key] != nil:
			*texts[key] = value
		case lists[key] != nil:
			*lists[key] = append(*lists[key], value)
		default:
			f.add(key, value)
		}
	}
	return f, nil
}

func (f *Facts) add(key, value string) {
	words := append(strings.SplitN(value, " ", 3), "", "")
	switch key {
	case "kind":
		f.Atomic = value == "atomic"
	case "time":
		f.Time, _ = time.Parse(time.RFC3339, value) // zero where the host has no date command
	case "collector":
		f.Whole = true
	case "caches":
		f.Caches = append([]Cache{}, f.Caches...)
	case "cache":
		f.Caches = append(f.Caches, Cache{Dir: words[2], Checksums: words[:2]})
	case "file":
		if size, err := strconv.ParseInt(words[0], 10, 64); err == nil && strings.HasPrefix(words[2], "/") {
			f.Files = append(f.Files, Written{Path: words[2], SHA256: words[1], Size: size})
		}
	case "stale":
		f.Stale = true
	}
}

func checkVersion(line string) error {
	found, ok := strings.CutPrefix(strings.TrimSpace(line), magic+" ")
	if !ok {
		return fmt.Errorf("it does not start with %q", magic+" "+version)
	}
	if found != version {
		return fmt.Errorf("it is a capture of format %.20q, and this updrift reads format %s; use a newer updrift", found, version)
	}
	return nil
}
