package yum

import (
	"cmp"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// fileConflicts finds the regular files of incoming packages that a staying package
// from another source owns too. Whether rpm minds depends on their contents.
func (r *resolver) fileConflicts() []txn.FileConflict {
	if r.host.Len() == 0 {
		return nil
	}
	var found []txn.FileConflict
	for _, e := range r.arrivals() {
		if e.pkg.twin != nil {
			continue
		}
		var own []txn.FileConflict
		for _, idx := range r.census().indexes {
			o := r.memo.overlaps.get(indexPackage{idx, e.pkg.Package}, func() overlap { return overlapOf(e.pkg, idx) })
			r.readable(o.err)
			own = append(own, filter(o.shared, func(c txn.FileConflict) bool { return r.host.Has(c.Staying) && !r.leaves(c.Staying) })...)
		}
		slices.SortStableFunc(own, func(a, b txn.FileConflict) int { return comparePkgs(r.onHost(a.Staying), r.onHost(b.Staying)) })
		found = append(found, own...)
	}
	slices.SortStableFunc(found, func(a, b txn.FileConflict) int {
		return cmp.Or(strings.Compare(a.Incoming.Name(), b.Incoming.Name()), strings.Compare(a.Path, b.Path))
	})
	return found
}

// isProgram picks, from primary metadata, the paths that can hardly be directories.
func isProgram(path string) bool {
	dir, _ := cutLast(path, '/')
	return strings.HasSuffix(dir, "bin")
}

// overlap is the files that a build shares with an index's packages from other sources.
type overlap struct {
	shared []txn.FileConflict
	err    error // of reading its file list
}

func overlapOf(p *pkg, idx *index.Index) overlap {
	paths, err := p.from.Content.Files(p.Package)
	if err != nil {
		paths = filter(p.Files(), isProgram)
	}
	o := overlap{err: err}
	for _, path := range paths {
		for _, owner := range idx.Owning(path) {
			if owner.Name() != p.Name() && sourceName(owner) != sourceName(p.Package) {
				o.shared = append(o.shared, txn.FileConflict{Path: path, Incoming: p.Package, Staying: owner})
			}
		}
	}
	return o
}
