package yum

import (
	"slices"

	"github.com/updrift/updrift/repo/index"
)

// View answers questions about a host and its repositories, as Ansible's yum module and
// repoquery ask them. It remembers what it has worked out, so it is for one goroutine.
// Every method returns packages by name, and the oldest first.
type View struct{ w *world }

// Build is a package in one repository, and whether yum sees it there.
type Build struct {
	Package index.Package
	Repo    string
	Hidden  Hiding
}

// Query returns the view of a yum that is given no options.
func Query(h Host) *View { return Command{}.Query(h) }

// Query returns the view under the command's options, such as -x and --enablerepo.
func (c Command) Query(h Host) *View { return &View{newWorld(h, c)} }

// Installed returns the installed packages that a spec matches or, if none, that give it.
func (v *View) Installed(spec string) []index.Package { return handles(v.w.hostBySpec(spec)) }

// Available returns the visible builds that a spec matches or, if none, that give it.
func (v *View) Available(spec string) []index.Package { return handles(v.w.poolBySpec(spec)) }

func handles(pkgs []*pkg) []index.Package {
	var list []index.Package
	for _, p := range sorted(slices.Clone(pkgs)) {
		list = append(list, p.Package)
	}
	return list
}

// Updates returns the builds that yum check-update lists as updates of one name.
func (v *View) Updates(name string) []index.Package {
	var builds []*pkg
	for _, row := range v.w.updates(v.w.family(name)) {
		builds = append(builds, row.new)
	}
	return slices.Compact(handles(builds))
}

// Builds returns every build of a name in the repositories at hand, enabled or not.
func (v *View) Builds(name string) []Build {
	return v.builds([]string{name}, func(offer) bool { return true })
}

// Matching is Builds for the packages that a spec matches.
func (v *View) Matching(spec string) []Build {
	s := newSpec(spec)
	return v.builds(v.w.namesFor(s, v.w.all), func(o offer) bool { return s.matches(o.NEVRA()) })
}

// Providers is Builds for the packages that give a need.
func (v *View) Providers(need index.Capability) []Build {
	var names []string
	givers := map[index.Package]bool{}
	for _, s := range v.w.all {
		found := filter(s.index.Providing(need.Name), func(p index.Package) bool { return p.Gives(need) })
		if isPath(need.Name) {
			found = append(found, s.index.Owning(need.Name)...)
		}
		if needsFileLists(need.Name) {
			listed, err := s.Content.Owners(need.Name)
			v.w.readable(err)
			found = append(found, listed...)
		}
		for _, p := range found {
			givers[p], names = true, append(names, p.Name())
		}
	}
	slices.Sort(names)
	return v.builds(slices.Compact(names), func(o offer) bool { return givers[o.Package] })
}

func (v *View) builds(names []string, keep func(offer) bool) []Build {
	var builds []Build
	for _, name := range names {
		offers := slices.DeleteFunc(v.w.offersOf(name, v.w.all), func(o offer) bool { return !keep(o) })
		builds = slices.Grow(builds, len(offers))
		slices.SortStableFunc(offers, func(a, b offer) int { return a.EVR().Compare(b.EVR()) })
		for _, o := range offers {
			builds = append(builds, Build{o.Package, o.from.ID, *o.hidden})
		}
	}
	return builds
}

// Err returns the first file list that the view's answers needed and found damaged.
func (v *View) Err() error { return v.w.err }
