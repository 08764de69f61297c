package repo

import (
	"crypto/sha256"
	"fmt"
	"regexp"
)

// dnfCacheName matches a repository's directory in /var/cache/dnf: its id, and cacheHash.
var dnfCacheName = regexp.MustCompile(`^(.+)-([0-9a-f]{16})$`)

// cacheHash returns what dnf puts after the id (Repo::Impl::getHash). It tells the
// directory in use from those that other releases and addresses left behind.
func (d Definition) cacheHash() string {
	source := d.mirrorSource()
	if source.IsZero() && len(d.BaseURLs) > 0 {
		source = d.BaseURLs[0]
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(source.text.reveal())))
}
