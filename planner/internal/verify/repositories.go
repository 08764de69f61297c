package verify

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/record"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// Used returns the ids of the repositories that a plan's steps enable.
func Used(p *plan.Plan) map[string]bool {
	used := map[string]bool{}
	if p.Basis != nil {
		for _, r := range p.Basis.Repositories {
			used[r.ID] = used[r.ID] || !r.Idle
		}
		return used
	}
	// Format 1 does not say. A repository is idle if all that the resolver looked at in it was hidden.
	for _, in := range p.Inputs {
		if in.Kind == plan.InputRepository {
			used[in.Name] = true
		}
	}
	seen := map[string]bool{}
	for _, builds := range p.Builds {
		for _, b := range builds {
			for _, id := range b.Repos {
				seen[id] = seen[id] || !b.Hidden
			}
		}
	}
	for id, visible := range seen {
		used[id] = visible
	}
	return used
}

func (v *verifier) compareRepositories(ctx context.Context) {
	used := Used(v.plan)
	defined, refused, takesAll := v.definedRepositories()
	today := map[string][]*index.Repository{}
	for _, r := range v.Repos.All() {
		today[r.ID()] = append(today[r.ID()], r)
	}
	// A plain list takes its relations from any repository that is given, enabled or not.
	borrows := slices.ContainsFunc(v.compared, func(name string) bool { return v.Hosts[name].Listing.Plain() })
	planned := map[string]bool{}
	for _, in := range v.plan.Inputs {
		if in.Kind != plan.InputRepository {
			continue
		}
		planned[in.Name] = true
		enabled, isDefined := defined[in.Name]
		switch {
		case v.plan.Kind == plan.KindPlaybook && v.plan.Basis != nil && used[in.Name] && len(today[in.Name]) < v.copies(in.Name):
			v.unknown("repository "+in.Name, "The repository "+in.Name+", as the playbook defines it, is not at hand. Give it with --snapshot or --repo.")
		case !isDefined && !takesAll && len(v.due) > 0 && (v.plan.Kind != plan.KindPlaybook || !used[in.Name]):
		case !used[in.Name] && !enabled && (!borrows || len(today[in.Name]) == 0 && (v.Sources == nil || v.Sources.Snapshot == "")):
			v.skip("Repository " + in.Name + ", which the run does not enable.")
		case refused[in.Name] != nil:
			v.unknown("repository "+in.Name, fmt.Sprintf("The repository %s cannot be compared: %v.", in.Name, refused[in.Name]))
		case len(today[in.Name]) == 0:
			v.unknown("repository "+in.Name, "The repository "+in.Name+" is not at hand. Give it with --snapshot or --repo.")
		default:
			v.compareRepository(in, today[in.Name])
			if used[in.Name] {
				v.compareCaches(in, today[in.Name])
			}
		}
	}
	for _, r := range v.Repos.All() {
		if takesAll && !planned[r.ID()] {
			v.add(plan.Difference{Subject: "repository " + r.ID(), Message: "The plan was made without the repository " + r.ID() + "."})
		}
	}
	v.findFiles(ctx)
}

// copies counts the plan's repositories that have an id, which a playbook may point at one address after another.
func (v *verifier) copies(id string) (n int) {
	for _, r := range v.plan.Basis.Repositories {
		if r.ID == id {
			n++
		}
	}
	return n
}

// definedRepositories says of each id that a compared host defines whether one enables it, and why
// the copy at hand cannot stand for it; and whether some host takes every repository that is given.
func (v *verifier) definedRepositories() (enabled map[string]bool, refused map[string]error, takesAll bool) {
	enabled, refused = map[string]bool{}, map[string]error{}
	takesAll = v.plan.Kind == plan.KindUpgrade && slices.ContainsFunc(v.plan.Groups, func(g plan.Group) bool { return g.Assumed })
	seen := map[*inventory.Settings]bool{}
	for _, name := range v.compared {
		settings := v.Hosts[name].Settings
		if seen[settings] {
			continue
		}
		seen[settings], takesAll = true, takesAll || settings.ReposUnknown
		for _, d := range settings.Repos {
			enabled[d.ID] = enabled[d.ID] || d.Enabled
			if _, err := v.Repos.Find(d); err != nil && d.Enabled && refused[d.ID] == nil {
				refused[d.ID] = err
			}
		}
	}
	return enabled, refused, takesAll
}

// compareRepository takes all that have the planned one's id: hosts may mean several by it.
func (v *verifier) compareRepository(in plan.Input, today []*index.Repository) {
	subject := "repository " + in.Name
	if v.plan.Basis == nil {
		if !slices.ContainsFunc(today, func(r *index.Repository) bool { return r.Checksum().String() == in.Checksum }) {
			v.add(plan.Difference{Subject: subject, Message: "The metadata of " + in.Name + " has changed. The plan keeps only its checksum."})
		}
		return
	}
	for _, was := range v.plan.Basis.Repositories {
		if was.ID != in.Name {
			continue
		}
		same := slices.IndexFunc(today, func(r *index.Repository) bool { return r.Digest().String() == was.Content })
		r := today[max(same, 0)]
		if same < 0 {
			v.add(plan.Difference{Subject: subject, Message: fmt.Sprintf("The packages of %s have changed%s.", in.Name, v.whatChanged(was, r))})
		}
		v.compareMetadata(was, r)
	}
}

// whatChanged names some of the builds, those that the resolver looked at first.
func (v *verifier) whatChanged(was plan.Repository, r *index.Repository) string {
	changes, _ := plan.CompareBuilds(was, plan.Repository{ID: r.ID(), Builds: record.Builds(r)})
	var parts []string
	for _, delta := range []plan.Delta{plan.Arrived, plan.Left, plan.Replaced} {
		var first, rest []string
		for _, c := range changes {
			if _, looked := v.plan.Builds[c.Package.Name()]; c.Event == delta && looked {
				first = append(first, string(c.Package))
			} else if c.Event == delta {
				rest = append(rest, string(c.Package))
			}
		}
		if builds := append(first, rest...); len(builds) > 0 {
			parts = append(parts, string(delta)+": "+prose.List(builds))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, "; ") + ")"
}

// compareMetadata covers the errata, modules, groups and file lists that the plan read, or looked for.
func (v *verifier) compareMetadata(was plan.Repository, r *index.Repository) {
	for _, kind := range slices.Sorted(maps.Keys(was.Metadata)) {
		subject := kind + " of " + was.ID
		sum, err := r.ChecksumOf(index.MetadataKind(kind))
		if err == nil && was.Metadata[kind] == plan.MetadataPresent {
			_, err = r.OwnersMatching(func(string) bool { return false }) // only reading them shows that they are whole
		}
		if is := record.Metadata(r, sum); err != nil && was.Metadata[kind] != "" {
			v.unknown(subject, prose.Sentence(err.Error()))
		} else if is != was.Metadata[kind] {
			v.add(plan.Difference{Subject: subject, Message: fmt.Sprintf("The %s file of %s has changed.", kind, was.ID)})
		}
	}
}

// findFiles looks for the plan's files where the hosts will fetch them, since a sync can leave the metadata ahead.
func (v *verifier) findFiles(ctx context.Context) {
	if v.Sources == nil {
		return
	}
	live := map[*index.Repository]bool{}
	for _, r := range v.Repos.All() {
		live[r] = isLive(ctx, r, *v.Sources)
	}
	var files []plan.File
	for _, f := range FilesOf(v.plan, v.Repos) {
		// A build that is no longer listed has been told of already.
		if copies := record.Locate(f, v.Repos.All()); len(copies) > 0 && live[copies[0].In] {
			files = append(files, f)
		} else if len(copies) > 0 {
			v.skip("Whether the package files are there, in repositories of which only a copy was given.")
		}
	}
	for _, fault := range Check(ctx, files, v.Repos).Faults {
		if fault.Kind == plan.FileUnchecked {
			v.unknown("package files", "Those of "+fault.Repo+" could not be looked for: "+fault.Error)
		} else if fault.Kind != plan.FileReplaced {
			v.add(plan.Difference{Subject: string(fault.Package), Message: fmt.Sprintf("%s in %s: %s.", fault.Path, fault.Repo, fault)})
		}
	}
}

// isLive takes a directory without any package file for a copy of the metadata.
func isLive(ctx context.Context, r *index.Repository, s repo.Sources) bool {
	i := slices.IndexFunc(s.Given, func(g repo.Given) bool { return g.ID == r.ID() })
	switch {
	case !r.HoldsFiles():
		return false
	case i < 0:
		return s.Snapshot == ""
	case s.Given[i].Dir == "":
		return true
	}
	for p := range r.Index().All() {
		if _, err := r.FileSize(ctx, p); err == nil {
			return true
		}
	}
	return false
}
