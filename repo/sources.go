package repo

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
)

// Sources says where repositories come from, and how to get at them.
type Sources struct {
	Snapshot string  // a directory with one ID/repodata for each repository; rules out the network
	Given    []Given // win over the snapshot and over the hosts' own URLs
	Offline  bool    // make no network request

	CacheDir   string // empty switches the cache off
	CacheBytes int64
	Progress   io.Writer // gets progress bars if it is a terminal

	Proxy   URL           // replaces the hosts' own; "_none_" means no proxy
	Timeout time.Duration // replaces the hosts' own, if positive

	// Captures hold no key and no password, so the user supplies them.
	ClientCert  string   // a PEM file or a directory of entitlements, for given URLs and for definitions whose own are not at hand
	ClientKey   string   // may be empty if ClientCert holds the key too, or NAME-key.pem lies beside it
	CACert      string   // trusted besides the system's authorities
	GPGKeys     []string // files of keys trusted for repo_gpgcheck, besides a definition's own
	Credentials string   // a file with a line https://USER:PASSWORD@HOST for each server or proxy

	// InsecureRegistries names, as HOST or HOST:PORT, the registries that may be asked
	// over plain http, or with any certificate.
	InsecureRegistries []string
}

// Given is a repository that the user names: a directory, or else a URL.
type Given struct {
	ID string
	// Match, if set, narrows it to the definitions that have this text in a URL.
	Match string
	Dir   string
	URL   URL
}

// ParseGiven reads ID=DIR or ID=URL, where ID@MATCH may stand for ID.
func ParseGiven(s string) (Given, error) {
	id, location, ok := strings.Cut(s, "=")
	id, match, narrowed := strings.Cut(id, "@")
	switch {
	case !ok || location == "" || strings.Contains(id, "://") || narrowed && match == "":
		return Given{}, fmt.Errorf("--repo %s: write ID=DIR or ID=URL", NewURL(s))
	case checkID(id) != nil:
		return Given{}, fmt.Errorf("--repo %q: %w", NewURL(id), checkID(id))
	case strings.Contains(location, "://"):
		return Given{ID: id, Match: match, URL: NewURL(location)}, nil
	}
	return Given{ID: id, Match: match, Dir: location}, nil
}

// checkID allows the characters that yum does, and only ids that can name a directory.
func checkID(id string) error {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:"
	if id == "" || id[0] == '.' || strings.Trim(id, allowed) != "" {
		return errors.New("an id is made of letters, digits and -_.: and does not start with a dot")
	}
	return nil
}

// noNetwork names the flag that rules out the network, if one does.
func (s Sources) noNetwork() string {
	switch {
	case s.Snapshot != "":
		return "--snapshot"
	case s.Offline:
		return "--offline"
	}
	return ""
}

func (s Sources) check() error {
	seen := map[string]bool{}
	for _, g := range s.Given {
		if seen[g.ID+"@"+g.Match] {
			return fmt.Errorf("--repo names %s twice; where hosts mean several repositories by it, write %[1]s@TEXT with a part of each one's URL", g.ID)
		}
		seen[g.ID+"@"+g.Match] = true
		if flag := s.noNetwork(); flag != "" && !g.URL.IsZero() && !g.URL.isFile() {
			return fmt.Errorf("--repo %s=%s needs the network, which %s rules out; save it with updrift snapshot first, and give that directory", g.ID, g.URL, flag)
		}
	}
	if strings.Contains(s.Snapshot, "://") {
		return fmt.Errorf("--snapshot takes a directory, not the URL %s; write --repo ID=URL", NewURL(s.Snapshot))
	}
	if s.ClientKey != "" && s.ClientCert == "" {
		return errors.New("--client-key needs --client-cert")
	}
	return nil
}
