package capture

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/google/renameio/v2"
	"github.com/klauspost/compress/gzip"

	"github.com/updrift/updrift/inventory/internal/pkglist"
)

// StoreDir lies beside the hosts' directories.
const StoreDir = ".relations"

const maxObject = 128 << 20

// Store holds the relations of a capture's packages, each once. Its objects are gzipped
// texts, named by the SHA-256 of the text. An object is either one package as a complete
// listing spells it, or the names of a host's packages' objects, one a line.
type Store struct {
	dir    string
	builds *pkglist.Builds
	mu     sync.RWMutex
	read   map[object]func() ([]*pkglist.Entry, error)
	sound  map[string]bool // objects found whole on disk; only Save uses it
}

// NewStore returns the store of the capture in dir. What it reads goes into builds.
func NewStore(dir string, builds *pkglist.Builds) *Store {
	return &Store{dir: dir, builds: builds, sound: map[string]bool{}, read: map[object]func() ([]*pkglist.Entry, error){}}
}

// Entries returns the packages of a host's Facts.Relations. The error is
// fs.ErrNotExist if the store does not hold them.
func (s *Store) Entries(relations string) ([]*pkglist.Entry, error) {
	return s.once(object{name: relations, set: true})
}

// object names an object, and says as what it is read.
type object struct {
	name string
	set  bool
}

func (s *Store) once(o object) ([]*pkglist.Entry, error) {
	s.mu.RLock()
	load := s.read[o]
	s.mu.RUnlock()
	if load == nil {
		own := object{strings.Clone(o.name), o.set}
		s.mu.Lock()
		if s.read[own] == nil {
			s.read[own] = sync.OnceValues(func() ([]*pkglist.Entry, error) { return s.parse(own) })
		}
		load = s.read[own]
		s.mu.Unlock()
	}
	return load()
}

func (s *Store) parse(o object) (all []*pkglist.Entry, err error) {
	content, err := s.get(o.name)
	if err != nil {
		return nil, err
	}
	if !o.set {
		list, err := pkglist.Parse(content, s.builds)
		for i := range list.Entries {
			all = append(all, &list.Entries[i])
		}
		return all, err
	}
	all = make([]*pkglist.Entry, 0, min(strings.Count(content, "\n"), pkglist.MaxPackages))
	for line := range strings.Lines(content) {
		entries, err := s.once(object{name: strings.TrimSpace(line)})
		if err != nil {
			return nil, err
		}
		if all = append(all, entries...); len(all) > pkglist.MaxPackages {
			return nil, fmt.Errorf("more than the limit of %d packages", pkglist.MaxPackages)
		}
	}
	return all, nil
}

func objectName(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:])
}

func (s *Store) get(name string) (string, error) {
	if sum, err := hex.DecodeString(name); err != nil || len(sum) != sha256.Size {
		return "", fmt.Errorf("%.80q names no object in %s", name, StoreDir)
	}
	file := filepath.Join(StoreDir, name+".gz")
	f, err := os.OpenInRoot(s.dir, file)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	u := unpackers.Get().(*unpacker)
	defer unpackers.Put(u)
	u.text.Reset()
	if u.Reset(f) == nil {
		_, _ = u.text.ReadFrom(io.LimitReader(&u.Reader, maxObject)) // the sum below judges the result
	}
	if sum := sha256.Sum256(u.text.Bytes()); hex.EncodeToString(sum[:]) != name {
		return "", fmt.Errorf("%s is damaged; run updrift collect again", file)
	}
	return u.text.String(), nil
}

// unpacker is used again, since making one costs more than reading most objects.
type unpacker struct {
	gzip.Reader
	text bytes.Buffer
}

var unpackers = sync.Pool{New: func() any { return new(unpacker) }}

// put stores a text, unless a sound copy is there, and returns its name.
func (s *Store) put(content string) (string, error) {
	name := objectName(content)
	if s.sound[name] {
		return name, nil
	}
	if _, err := s.get(name); err == nil {
		s.sound[name] = true
		return name, nil
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, content) // into memory
	_ = w.Close()
	if err := os.MkdirAll(filepath.Join(s.dir, StoreDir), fs.ModePerm); err != nil {
		return "", err
	}
	return name, renameio.WriteFile(filepath.Join(s.dir, StoreDir, name+".gz"), packed.Bytes(), 0o666)
}
