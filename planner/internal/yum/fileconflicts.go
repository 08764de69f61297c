package yum

import (
	"cmp"
	"slices"
	"strings"
)

// fileConflicts finds the regular files of incoming packages that a staying package
// from another source owns too. Whether rpm minds depends on their contents.
func (r *resolver) fileConflicts() []FileConflict {
	if r.host.Len() == 0 {
		return nil
	}
	var found []FileConflict
	for _, e := range r.arrivals() {
		if e.pkg.twin != nil {
			continue
		}
		paths, err := e.pkg.from.Content.Files(e.pkg.Package)
		if !r.readable(err) {
			paths = filter(e.pkg.Files(), isProgram)
		}
		for _, path := range paths {
			for _, i := range r.stayingOwners(path) {
				if i.family != e.pkg.family && sourceName(i) != sourceName(e.pkg) {
					found = append(found, FileConflict{path, e.pkg.Package, i.Package})
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b FileConflict) int {
		return cmp.Or(strings.Compare(a.Incoming.Name(), b.Incoming.Name()), strings.Compare(a.Path, b.Path))
	})
	return found
}

// isProgram picks, from primary metadata, the paths that can hardly be directories.
func isProgram(path string) bool {
	dir, _ := cutLast(path, '/')
	return strings.HasSuffix(dir, "bin")
}

func (r *resolver) stayingOwners(path string) []*pkg {
	var owners []*pkg
	for _, p := range r.host.Owning(path) {
		if i := r.onHost(p); i.staying() {
			owners = append(owners, i)
		}
	}
	return owners
}
