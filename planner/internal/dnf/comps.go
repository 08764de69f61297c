package dnf

import (
	"maps"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/glob"
	"github.com/updrift/updrift/planner/internal/lists"
	"github.com/updrift/updrift/repo/index"
)

// comps is the groups and environments of the enabled repositories, merged by id.
type comps struct {
	groups       map[string]index.Group
	environments map[string]index.Environment
}

func (w *world) loadComps() *comps {
	c := &comps{map[string]index.Group{}, map[string]index.Environment{}}
	// dnf reads them in the order configured, and the later one's word stands.
	for _, r := range w.all {
		if !r.Enabled || r.NoGroups || r.Content == nil {
			continue
		}
		all, err := r.Content.Groups()
		w.readable(err, "groups")
		for _, g := range all.Groups {
			kept := lists.Filter(c.groups[g.ID].Members, func(old index.Member) bool {
				return !slices.ContainsFunc(g.Members, func(m index.Member) bool { return m.Name == old.Name })
			})
			g.Members = append(kept, g.Members...)
			c.groups[g.ID] = g
		}
		for _, e := range all.Environments {
			old := c.environments[e.ID]
			e.Groups, e.Options = lists.Set(old.Groups, e.Groups), lists.Set(old.Options, e.Options)
			c.environments[e.ID] = e
		}
	}
	return c
}

// idsLike returns the ids of the entries with a pattern as their id or name, or else of those that it matches in any case.
func idsLike[T any](entries map[string]T, name func(T) string, pattern string) []string {
	ids := slices.Sorted(maps.Keys(entries))
	if exact := lists.Filter(ids, func(id string) bool { return id == pattern || name(entries[id]) == pattern }); exact != nil {
		return exact
	}
	like := func(text string) bool { return glob.Match(strings.ToLower(pattern), strings.ToLower(text)) }
	return lists.Filter(ids, func(id string) bool { return like(id) || like(name(entries[id])) })
}

func (c *comps) like(pattern string) (groups, environments []string) {
	return idsLike(c.groups, func(g index.Group) string { return g.Name }, pattern),
		idsLike(c.environments, func(e index.Environment) string { return e.Name }, pattern)
}

func installedLike(records pkgconf.Groups, pattern string) (groups, environments []string) {
	name := func(r pkgconf.GroupRecord) string { return r.Name }
	return idsLike(records.Groups, name, pattern), idsLike(records.Environments, name, pattern)
}

var memberTypes = map[index.MemberType]pkgconf.MemberTypes{
	index.Mandatory: pkgconf.Mandatory, index.Default: pkgconf.Default, index.Optional: pkgconf.Optional, index.Conditional: pkgconf.Conditional,
}

func membersOf(g index.Group, types pkgconf.MemberTypes) []index.Member {
	return lists.Filter(g.Members, func(m index.Member) bool { return memberTypes[m.Type]&types != 0 })
}
