// Package capture is the collector and the two forms of its result: the text that it
// prints on one host, and the directory in which many hosts' results are kept.
package capture

import (
	"fmt"
	"strings"
	"time"
)

// The files that a capture adds to a host's own.
const (
	FactsFile    = "/capture.txt"
	PackagesFile = "/packages.txt"
)

// A capture opens with this word and the version of its format.
const (
	magic   = "updrift-capture"
	version = "1"
)

// Facts are what a capture says besides packages and settings.
type Facts struct {
	Kernel     string
	Arch       string
	Atomic     bool
	Time       time.Time
	Installer  string   // of the controller
	Relations  string   // the object in the Store that lists the host's builds
	Unreadable []string // paths that the collector's user could not read
	Stale      bool     // a later attempt to capture the host failed
}

// ParseFacts reads FactsFile. It ignores facts that a later release may add.
func ParseFacts(content string) (Facts, error) {
	first, rest, _ := strings.Cut(strings.TrimSpace(content), "\n")
	if err := checkVersion(first); err != nil {
		return Facts{}, err
	}
	var f Facts
	for line := range strings.Lines(rest) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), " "); key {
		case "kernel":
			f.Kernel = value
		case "arch":
			f.Arch = value
		case "time":
			f.Time, _ = time.Parse(time.RFC3339, value) // zero where the host has no date command
		case "installer":
			f.Installer = value
		case "kind":
			f.Atomic = value == "atomic"
		case "relations":
			f.Relations = value
		case "unreadable":
			f.Unreadable = append(f.Unreadable, value)
		case "stale":
			f.Stale = true
		}
	}
	return f, nil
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

// String returns the content of FactsFile.
func (f Facts) String() string {
	lines := []string{magic + " " + version, "kind rpm"}
	if f.Atomic {
		lines[1] = "kind atomic"
	}
	if !f.Time.IsZero() {
		lines = append(lines, "time "+f.Time.Format(time.RFC3339))
	}
	for _, fact := range [][2]string{{"kernel", f.Kernel}, {"arch", f.Arch}, {"installer", f.Installer}, {"relations", f.Relations}} {
		if fact[1] != "" {
			lines = append(lines, fact[0]+" "+fact[1])
		}
	}
	for _, path := range f.Unreadable {
		lines = append(lines, "unreadable "+path)
	}
	if f.Stale {
		lines = append(lines, "stale")
	}
	return strings.Join(lines, "\n") + "\n"
}
