package diskcache

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// smallestStamped is the size below which reading a file costs less than keeping its stamp.
	smallestStamped = 1 << 20
	// settling outlasts the coarsest clock of a file system, within whose tick a write would not show.
	settling = 3 * time.Second
	// copiesKept bounds the stamps of one content, which a CI job may check out anew on each run.
	copiesKept = 8
)

// Stamp is the state of a file outside the cache. Every write changes it, since no
// program can set a file's ctime. The zero Stamp tells nothing.
type Stamp struct{ key, state string }

// StampOf returns the stamp of a file that should have some content. Take it before reading the file.
func StampOf(path, content string, now time.Time) Stamp {
	var s unix.Stat_t
	if unix.Stat(path, &s) != nil || s.Size < smallestStamped || now.Sub(time.Unix(s.Ctim.Unix())) < settling {
		return Stamp{}
	}
	return Stamp{fmt.Sprint("stamp ", content, " ", s.Ino%copiesKept), fmt.Sprint(s.Dev, s.Ino, s.Size, s.Mtim, s.Ctim)}
}

// Vouch records that a file had a fingerprint in the state that s describes.
func (d Dir) Vouch(s Stamp, fingerprint uint64) {
	if s != (Stamp{}) {
		d.Store(s.key, Entry{fingerprint, [][]byte{[]byte(s.state)}})
	}
}

// Vouches reports whether Vouch recorded just that.
func (d Dir) Vouches(s Stamp, fingerprint uint64) bool {
	return s != Stamp{} && d.Load(s.key, func(e Entry) bool {
		return e.Source == fingerprint && len(e.Sections) == 1 && string(e.Sections[0]) == s.state
	})
}
