package hostfs

import (
	"io/fs"
	"path"
	"strings"
)

// FromFiles returns a tree of the given contents, by path. A path that ends in a slash is a directory.
func FromFiles(files map[string]string) *Tree {
	m := memory{}
	for name, content := range files {
		n := node{content: []byte(content)}
		if strings.HasSuffix(name, "/") {
			n.mode = fs.ModeDir
		}
		m[path.Join("/", name)] = n
	}
	return newTree(m)
}

// memory holds files and links by path. Directories are implied.
type memory map[string]node

type node struct {
	mode    fs.FileMode
	content []byte // of a link, its target
	err     error  // why the content is not at hand
}

func (m memory) list(dir string) (map[string]fs.FileMode, error) {
	entries := map[string]fs.FileMode{}
	for name, n := range m {
		for mode := n.mode; name != "/"; name, mode = path.Dir(name), fs.ModeDir {
			if base := path.Base(name); path.Dir(name) == dir && !entries[base].IsDir() {
				entries[base] = mode
			}
		}
	}
	return entries, nil
}

func (m memory) read(name string, limit int64) ([]byte, error) {
	n := m[name]
	if int64(len(n.content)) > limit {
		return nil, tooLarge(limit)
	}
	return n.content, n.err
}

func (m memory) size(name string) (int64, error) { return int64(len(m[name].content)), nil }

func (m memory) link(name string) (string, error) { return string(m[name].content), nil }

func (memory) close() {}
