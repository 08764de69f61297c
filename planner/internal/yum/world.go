package yum

import (
	"cmp"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/lists"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// world is a host and its repositories under one command's settings. It is a view
// on the shared indexes that works out a name's builds when first asked for them.
type world struct {
	settings
	before  txn.Host
	host    *index.Set
	all     []*source // every repository at hand: cheapest first, then by id
	sources []*source // the enabled ones
	locks   map[string][]lock

	families  map[string]*family
	holders   map[string][]*pkg    // see hostProviders
	offers    map[string][]*family // see poolProviders
	requirers map[string][]*pkg    // of the builds that were ever incoming, by required name
	listed    map[string]pathOwners
	counted   *census
	memo      *memo

	resolving bool // it is no view
	listings  map[string]*listing
	unlisted  *pkg // dropped in this run before yum made its tables

	done <-chan struct{} // closed once the caller wants no answer
	gaps []pkgconf.Gap
	err  error // the first file list that could not be read
}

// source is a repository at hand, with its patterns prepared.
type source struct {
	*txn.Repo
	index    *index.Index
	excludes ruleLists // yum.conf's, the command line's and its own, less those turned off
	includes ruleLists
}

func newWorld(h txn.Host, c command, m *memo) *world {
	h.Installed = cmp.Or(h.Installed, new(index.Set))
	w := &world{
		settings: c.settings(h.Config),
		host:     h.Installed,
		before:   h,
		memo:     m,
		families: map[string]*family{}, holders: map[string][]*pkg{}, offers: map[string][]*family{},
		requirers: map[string][]*pkg{}, listed: map[string]pathOwners{},
	}
	if w.Versionlock {
		w.locks = parseLocks(w.Locks)
	}
	var common ruleLists
	if !turnsOff(w.disableExcludes, "main") {
		common = m.rules(w.Exclude)
	}
	repos := c.configure(h.Repos)
	for i := range repos {
		r := &repos[i]
		if r.Content == nil {
			continue
		}
		s := &source{Repo: r, index: r.Content.Index(), excludes: common}
		if !turnsOff(w.disableExcludes, r.ID) {
			s.excludes = append(slices.Clip(common), m.rules(r.Exclude)...)
		}
		if !turnsOff(w.disableIncludes, r.ID) {
			s.includes = m.rules(r.IncludePkgs)
		}
		w.all = append(w.all, s)
	}
	slices.SortStableFunc(w.all, func(a, b *source) int {
		return cmp.Or(cmp.Compare(a.Cost, b.Cost), strings.Compare(a.ID, b.ID))
	})
	w.sources = lists.Filter(w.all, func(s *source) bool { return s.Enabled })
	return w
}

func turnsOff(words []string, id string) bool {
	return slices.Contains(words, "all") || slices.Contains(words, id)
}

func (w *world) family(name string) *family {
	f := w.families[name]
	if f == nil {
		f = &family{name: name}
		for _, p := range w.host.Named(name) {
			f.installed = append(f.installed, &pkg{Package: p, evr: p.EVR(), arch: parseArch(p.Arch()), family: f})
		}
		w.families[name] = f
	}
	return f
}

// onHost returns the pkg of a member of the installed set.
func (w *world) onHost(p index.Package) *pkg {
	return find(w.family(p.Name()).installed, func(q *pkg) bool { return q.Package == p })
}

// staying returns those members of the installed set that do not leave.
func (w *world) staying(members []index.Package) []*pkg {
	var pkgs []*pkg
	for _, p := range members {
		if i := w.onHost(p); i.staying() {
			pkgs = append(pkgs, i)
		}
	}
	return pkgs
}

// leaves reports whether a member of the installed set leaves.
func (w *world) leaves(p index.Package) bool {
	return w.families[p.Name()] != nil && w.onHost(p).leaving()
}

// hostPackages returns the installed packages that pass, in package order.
func (w *world) hostPackages(keep func(index.Package) bool) []*pkg {
	var pkgs []*pkg
	for p := range w.host.All() {
		if keep(p) {
			pkgs = append(pkgs, w.onHost(p))
		}
	}
	return pkgs
}

// available returns what is left of a name's builds in the pool.
func (w *world) available(f *family) []*pkg {
	pool := w.pool(f)
	if slices.ContainsFunc(pool, func(p *pkg) bool { return p.dropped }) {
		return lists.Filter(pool, func(p *pkg) bool { return !p.dropped })
	}
	return pool
}

// installOnly reports whether builds of p's name are installed beside one another.
func (w *world) installOnly(p *pkg) bool {
	return slices.ContainsFunc(w.InstallOnly, func(name string) bool {
		return name == p.family.name || p.Gives(index.Capability{Name: name})
	})
}

// runningKernel returns the installed package that the host was booted from, or nil.
func (w *world) runningKernel() *pkg {
	if w.before.RunningKernel == "" {
		return nil
	}
	if owners := w.host.Owning("/boot/vmlinuz-" + w.before.RunningKernel); len(owners) > 0 {
		return w.onHost(owners[0])
	}
	// A plain listing has no files.
	return find(w.hostProviders("kernel"), func(p *pkg) bool {
		return p.evr.Version+"-"+p.evr.Release+"."+p.Arch() == w.before.RunningKernel
	})
}

func (w *world) noteGap(subject, message string) {
	if gap := (pkgconf.Gap{Subject: subject, Message: message}); !slices.Contains(w.gaps, gap) {
		w.gaps = append(w.gaps, gap)
	}
}
