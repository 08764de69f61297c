package converge

import (
	"slices"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/lists"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// move is one kind of command.
type move struct {
	// builds returns those that the move is for, as the walk stands.
	builds func(*walk) []index.Package
	// commands returns ways to ask for some of them, the mildest first.
	commands func(*walk, []index.Package) [][]string
}

var (
	// installAll is for dnf, whose install goes down as well as up.
	installAll = move{(*walk).obtainable, bring("install")}
	install    = move{func(w *walk) []index.Package { return w.wanted(false) }, bring("install")}
	downgrade  = move{func(w *walk) []index.Package { return w.wanted(true) }, bring("downgrade")}
	remove     = move{(*walk).unwanted, drop}
	// removeKernels makes room under the install-only limit.
	removeKernels = move{func(w *walk) []index.Package {
		return slices.DeleteFunc(w.unwanted(), func(p index.Package) bool { return !w.End.InstallOnly(p) })
	}, drop}
	// swap brings back what an installed package obsoletes or conflicts with.
	swap = move{func(w *walk) []index.Package {
		return slices.DeleteFunc(w.wanted(false), func(p index.Package) bool { return len(w.rivals(p)) == 0 })
	}, exchange}
)

// obtainable returns the missing builds that some repository has.
func (w *walk) obtainable() []index.Package {
	return slices.DeleteFunc(slices.Clone(w.Missing), func(p index.Package) bool { return len(copies(w.End.View(), p)) == 0 })
}

func copies(v txn.View, p index.Package) []txn.Build {
	return slices.DeleteFunc(v.Builds(p.Name()), func(b txn.Build) bool { return b.Package.NEVRA() != p.NEVRA() })
}

// wanted returns the obtainable builds that replace a newer one, or the others.
func (w *walk) wanted(older bool) []index.Package {
	return slices.DeleteFunc(w.obtainable(), func(p index.Package) bool {
		return older != slices.ContainsFunc(w.End.Installed.Named(p.Name()), func(q index.Package) bool {
			return q.EVR().Compare(p.EVR()) > 0 && !w.End.InstallOnly(q)
		})
	})
}

// unwanted returns the extra builds, but for those that stand in for a missing
// one: another build of its name, or its successor if it cannot be had.
func (w *walk) unwanted() []index.Package {
	obtainable := w.obtainable()
	return slices.DeleteFunc(slices.Clone(w.Extra), func(extra index.Package) bool {
		return slices.ContainsFunc(w.Missing, func(p index.Package) bool {
			if p.Name() == extra.Name() {
				return !w.End.InstallOnly(extra) && !w.rough
			}
			return names(extra.Obsoletes(), p) && !slices.Contains(obtainable, p)
		})
	})
}

// rivals returns the extra builds of other names that cannot stay beside p.
func (w *walk) rivals(p index.Package) []index.Package {
	return slices.DeleteFunc(slices.Clone(w.Extra), func(extra index.Package) bool {
		return extra.Name() == p.Name() || !names(extra.Obsoletes(), p) && !names(extra.Conflicts(), p) && !names(p.Conflicts(), extra)
	})
}

func names(list []index.Capability, p index.Package) bool { return slices.ContainsFunc(list, p.Gives) }

func specs(builds []index.Package) []string {
	var words []string
	for _, p := range builds {
		words = append(words, p.String())
	}
	return words
}

func bring(verb string) func(*walk, []index.Package) [][]string {
	return func(w *walk, builds []index.Package) [][]string {
		args := slices.Concat([]string{verb}, w.options(builds), specs(builds))
		if erase := w.dialect().AllowErasing; erase != "" {
			return [][]string{args, append(slices.Clone(args), erase)}
		}
		return [][]string{args}
	}
}

func drop(w *walk, builds []index.Package) [][]string {
	return [][]string{slices.Concat([]string{"remove"}, w.dialect().RemoveExactly, specs(builds))}
}

func exchange(w *walk, builds []index.Package) [][]string {
	if w.dialect().Swap == nil {
		return nil
	}
	var rivals []index.Package
	for _, p := range builds {
		rivals = append(rivals, w.rivals(p)...)
	}
	gone := lists.Set(specs(rivals))
	return [][]string{slices.Concat(w.options(builds), w.dialect().Swap(gone, specs(builds)))}
}

// options returns those under which the manager sees some builds, and installs
// nothing else in their place. One thing that hides a build may lie behind another.
func (w *walk) options(builds []index.Package) []string {
	options := slices.Clone(w.dialect().InstallExactly)
	if slices.ContainsFunc(builds, w.End.InstallOnly) {
		options = append(options, "--setopt=installonly_limit=0")
	}
	for view, known := w.End.View(), -1; known != len(options); {
		known = len(options)
		for _, p := range builds {
			if b, ok := cause.Best(copies(view, p)); ok {
				for _, option := range w.dialect().Reveal(w.End.Host, b) {
					if !slices.Contains(options, option) {
						options = append(options, option)
					}
				}
			}
		}
		if c, err := w.End.Manager.Parse(slices.Concat([]string{"install"}, options, specs(builds[:1]))); err == nil && known != len(options) {
			view = w.End.Manager.View(w.End.Host, c)
		}
	}
	return options
}
