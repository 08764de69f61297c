package verify

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/updrift/updrift/planner/internal/record"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// FilesOf returns the package files that a plan needs. Format 1 does not keep
// their paths, so those come from the repositories.
func FilesOf(p *plan.Plan, repos *repo.Catalog) []plan.File {
	if p.Basis == nil {
		return record.Downloads(p, repos.All())
	}
	return append([]plan.File{}, p.Basis.Files...)
}

// maxLookups is kind to a mirror, and hides most of a distant one's delay.
const maxLookups = 8

// Check looks for files in their repositories, without reading them.
func Check(ctx context.Context, files []plan.File, repos *repo.Catalog) *plan.Check {
	all := repos.All()
	faults := make([]plan.FileFault, len(files))
	var broken sync.Map // by id, the first failure: a server that is down is not asked for every file
	var workers errgroup.Group
	workers.SetLimit(maxLookups)
	for i, f := range files {
		workers.Go(func() error {
			if _, down := broken.Load(f.Repo); down {
				faults[i] = plan.FileFault{File: f, Kind: plan.FileUnchecked}
			} else if faults[i] = find(ctx, f, all); faults[i].Kind == plan.FileUnchecked {
				broken.LoadOrStore(f.Repo, faults[i].Error)
			}
			return nil
		})
	}
	_ = workers.Wait() // each failure is a fault
	c := &plan.Check{Missing: []plan.Package{}}
	for _, fault := range faults {
		switch why, _ := broken.Load(fault.Repo); fault.Kind {
		case "":
			continue
		case plan.FileUnchecked:
			fault.Error, _ = why.(string)
		default:
			c.Missing = append(c.Missing, fault.Package)
		}
		c.Faults = append(c.Faults, fault)
	}
	c.Missing = slices.Compact(c.Missing)
	return c
}

// find returns a fault of no kind for a file that is there.
func find(ctx context.Context, f plan.File, repos []*index.Repository) plan.FileFault {
	copies := record.Locate(f, repos)
	if !slices.ContainsFunc(repos, func(r *index.Repository) bool { return r.ID() == f.Repo }) {
		return plan.FileFault{File: f, Kind: plan.FileUnchecked, Error: "the repository is not at hand; give it with --repo " + f.Repo + "=DIR|URL"}
	}
	if len(copies) == 0 {
		return plan.FileFault{File: f, Kind: plan.FileUnlisted}
	}
	// Checksums of different algorithms tell nothing.
	copies = slices.DeleteFunc(copies, func(c record.Copy) bool {
		sum := c.Package.File().Checksum
		return sum.Hex != "" && strings.HasPrefix(f.Checksum, sum.Algorithm+":") && sum.String() != f.Checksum
	})
	if len(copies) == 0 {
		return plan.FileFault{File: f, Kind: plan.FileReplaced}
	}
	for _, c := range copies {
		switch size, err := c.In.FileSize(ctx, c.Package); {
		case errors.Is(err, fs.ErrNotExist):
			return plan.FileFault{File: f, Kind: plan.FileAbsent}
		case err != nil:
			return plan.FileFault{File: f, Kind: plan.FileUnchecked, Error: err.Error()}
		case size >= 0 && f.Size > 0 && size != f.Size:
			return plan.FileFault{File: f, Kind: plan.FileResized, Found: size}
		}
	}
	return plan.FileFault{}
}
