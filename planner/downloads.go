package planner

import (
	"context"
	"slices"

	"github.com/updrift/updrift/planner/internal/verify"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
)

// Downloads returns each package file that a plan's steps need. The repositories
// may be nil, but for a plan that was saved in format 1, which keeps no paths.
func Downloads(p *plan.Plan, repos *repo.Catalog) (*plan.Downloads, error) {
	if repos == nil {
		repos = repo.NewCatalog()
	}
	d := &plan.Downloads{
		FormatVersion: plan.FormatVersion, Kind: plan.KindDownloads, Files: verify.FilesOf(p, repos),
		Partial: slices.ContainsFunc(p.Groups, func(g plan.Group) bool { return g.Status != plan.StatusCompletes }),
	}
	if i := slices.IndexFunc(d.Files, func(f plan.File) bool { return f.Path == "" }); i >= 0 && p.Basis == nil {
		return nil, usagef("the plan is of an earlier format, and does not say where %s is; give %s as it was planned with --snapshot or --repo, or plan again",
			d.Files[i].Package, d.Files[i].Repo)
	}
	return d, nil
}

// FindFiles looks for package files in their repositories, on disk or over HTTP, without reading them.
func FindFiles(ctx context.Context, files []plan.File, repos *repo.Catalog) *plan.Check {
	return verify.Check(ctx, files, repos)
}
