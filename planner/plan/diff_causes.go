package plan

import (
	"cmp"
	"slices"
	"strings"
)

// inquiry asks of each build that came, went or was replaced whether it changed the outcome.
type inquiry struct {
	*hostPairs
	shelves
	// oldUsed and newUsed hold, by name, what the steps choose on the affected hosts, even for a moment.
	oldUsed, newUsed map[string][]Package
	// bySubject holds the findings that have come or gone.
	bySubject map[string][]Finding
	// cutShort says that the new run stops before the old one did.
	cutShort bool
	// borrowed holds the installed builds whose relations come from the repositories, as
	// those of a plain list or an assumed host do. doubted says that what is unknown has changed.
	borrowed map[Package]bool
	doubted  bool
	// assumedAnew says that an assumed host starts differently.
	assumedAnew bool
}

func (d *Diff) findCauses(hosts *hostPairs, s shelves) {
	d.Causes, d.Replaced = []Package{}, replacedFiles(hosts.older, hosts.newer)
	q, changed := newInquiry(hosts, s)
	if !changed {
		return
	}
	q.assumedAnew = slices.ContainsFunc(d.Starts, func(s StartDiff) bool { return s.Assumed })
	visible := slices.DeleteFunc(slices.Clone(s.changes), q.unseen)
	causes := slices.DeleteFunc(slices.Clone(visible), func(c BuildChange) bool { return !q.direct(c) })
	explained := map[string]bool{}
	for _, c := range causes {
		explained[c.Package.Name()] = true
	}
	onlyRepositories := d.onlyRepositoriesChanged()
	// A name is in play if a cause has it, or the new run has passed it over or never reached it.
	inPlay := func(name string) bool {
		_, looked := q.older.Builds[name]
		return explained[name] || q.cutShort && looked || onlyRepositories && len(ComparePackages(q.oldUsed[name], q.newUsed[name])) > 0
	}
	for _, c := range s.changes {
		// Without the build that was taken, or the stop, the next in line would be.
		waits := c.Event != Left && !q.unseen(c) &&
			(inPlay(c.Package.Name()) && q.ahead(c) || slices.ContainsFunc(strings.Fields(s.obsoletes[c.Package]), inPlay))
		if waits || q.describesHost(c) || onlyRepositories && q.unmasks(c) {
			causes = append(causes, c)
		}
	}
	for _, c := range s.idle {
		if q.describesHost(c) {
			causes = append(causes, c)
		}
	}
	// A build can decide a check merely by being there. If nothing else changed, one of these did.
	if len(causes) == 0 && onlyRepositories {
		if causes = slices.DeleteFunc(slices.Clone(visible), q.overlooked); len(causes) == 0 {
			causes = visible
		}
	}
	d.listCauses(causes, q)
}

func newInquiry(hosts *hostPairs, s shelves) (_ *inquiry, changed bool) {
	q := &inquiry{hostPairs: hosts, shelves: s, bySubject: map[string][]Finding{}}
	affected := map[*groupPair]bool{}
	for _, plans := range [][2]*Plan{{hosts.older, hosts.newer}, {hosts.newer, hosts.older}} {
		other := occurrences{}
		for _, f := range plans[1].Findings {
			other.add(f.Key, f.Actual, f.Hosts)
		}
		_, own := splitFindings(plans[0].Findings, func(f Finding, host string) bool { return other.has(f.Key, f.Actual, host) })
		for _, f := range own {
			q.bySubject[f.Subject] = append(q.bySubject[f.Subject], f)
			q.doubted = q.doubted || f.Rule.Unknown()
			if len(f.Hosts) == 0 {
				affected[nil] = true
			}
			for _, host := range f.Hosts {
				affected[hosts.byHost[host]] = true
			}
		}
	}
	var older, newer []*Group
	for _, p := range hosts.pairs {
		if (p.moved || affected[p] || affected[nil]) && p.older != nil && p.newer != nil {
			older, newer = append(older, p.older), append(newer, p.newer)
			q.cutShort = q.cutShort || planned(p.newer) && !p.seesAsFar()
		}
	}
	q.oldUsed, q.newUsed = usedBuilds(hosts.older, older), usedBuilds(hosts.newer, newer)
	q.borrowed = borrowedBuilds(hosts.older, older)
	return q, len(newer) > 0
}

func borrowedBuilds(p *Plan, groups []*Group) map[Package]bool {
	captures, plain := p.CapturesByHost(), map[GroupID]bool{}
	for _, g := range groups {
		plain[g.ID] = len(g.Hosts) > 0 && (captures[g.Hosts[0]] == nil || captures[g.Hosts[0]].Relations == "")
	}
	borrowed := map[Package]bool{}
	for _, stock := range p.Installed {
		if slices.ContainsFunc(stock.Groups, func(id GroupID) bool { return plain[id] }) {
			for _, pkg := range stock.Packages {
				borrowed[pkg] = true
			}
		}
	}
	return borrowed
}

// describesHost reports whether a change bears on what is known of an installed build.
func (q *inquiry) describesHost(c BuildChange) bool {
	return q.borrowed[c.Package] && (c.Event == Replaced || q.doubted || q.assumedAnew)
}

func usedBuilds(p *Plan, groups []*Group) map[string][]Package {
	used := map[Package]bool{}
	moves := make([]bool, len(p.Moves))
	for _, g := range groups {
		for _, s := range g.Steps {
			for _, id := range slices.Concat(s.Moves, s.Fetches, s.Withdrawn) {
				moves[id] = true
			}
			for _, problem := range s.Problems {
				used[problem.Package] = true
			}
		}
	}
	for id, m := range p.Moves {
		if moves[id] {
			used[m.To], used[m.Decision().Package] = true, true
		}
	}
	byName := map[string][]Package{}
	for pkg := range used {
		byName[pkg.Name()] = append(byName[pkg.Name()], pkg)
	}
	return byName
}

// sight returns what a plan says of a build: whether it has it on record, and whether any host saw it.
func (p *Plan) sight(pkg Package) (recorded, visible bool) {
	builds := p.Builds[pkg.Name()]
	i := slices.IndexFunc(builds, func(b Build) bool { return b.Package == pkg })
	return i >= 0, i >= 0 && !builds[i].Hidden
}

// unseen reports whether a change makes no difference to what the hosts see:
// the build is hidden from them, or they have it from another repository.
func (q *inquiry) unseen(c BuildChange) bool {
	with, without := q.newer, q.older
	if c.Event == Left {
		with, without = without, with
	}
	_, looked := with.Builds[c.Package.Name()]
	_, visible := with.sight(c.Package)
	_, elsewhere := without.sight(c.Package)
	if c.Event == Replaced {
		return looked && !visible && !elsewhere
	}
	return looked && !visible || elsewhere
}

// overlooked reports whether neither resolver looked at the build's name.
func (q *inquiry) overlooked(c BuildChange) bool {
	_, before := q.older.Builds[c.Package.Name()]
	_, now := q.newer.Builds[c.Package.Name()]
	return !before && !now
}

// direct reports whether a run that had the build chose it, or a finding names it.
func (q *inquiry) direct(c BuildChange) bool {
	b := c.Package
	versions := []string{b.Version(), b.VersionRelease()}
	return c.Event != Left && slices.Contains(q.newUsed[b.Name()], b) || c.Event != Arrived && slices.Contains(q.oldUsed[b.Name()], b) ||
		slices.ContainsFunc(q.bySubject[b.Name()], func(f Finding) bool {
			return slices.Contains(versions, f.Expected) || slices.Contains(versions, f.Actual)
		})
}

// ahead reports whether a build may be newer than all of its name that the old run chose.
func (q *inquiry) ahead(c BuildChange) bool {
	rank := q.rank[c.Repo]
	used := q.oldUsed[c.Package.Name()]
	return len(used) == 0 || slices.ContainsFunc(used, func(old Package) bool {
		at, listed := rank[old]
		return !listed || at < rank[c.Package]
	})
}

// unmasks reports whether the hosts' sight of another build of the name has changed,
// as it does when a repository of higher priority gains or loses that name.
func (q *inquiry) unmasks(c BuildChange) bool {
	name := c.Package.Name()
	return c.Event != Replaced && slices.ContainsFunc(slices.Concat(q.oldUsed[name], q.newUsed[name]), func(b Package) bool {
		before, was := q.older.sight(b)
		now, is := q.newer.sight(b)
		return before && now && was != is && !q.cutShort
	})
}

func (d *Diff) listCauses(causes []BuildChange, q *inquiry) {
	// Culprits come in the order of their findings, then the other subjects, then what else was chosen.
	rank := map[string]int{}
	for i, f := range slices.Backward(d.New) {
		if f.Severity == Error && !f.Stops() && len(f.Culprits) == 0 {
			rank[f.Subject] = i
		}
		for _, name := range append([]string{f.Ground.Package.Name(), f.Ground.Other.Name()}, f.Culprits...) {
			rank[name] = i
		}
	}
	weight := map[BuildChange]int{}
	for i, c := range causes {
		at, blamed := rank[c.Package.Name()]
		switch causes[i].Culprit = blamed && q.direct(c); {
		case causes[i].Culprit:
			weight[causes[i]] = at - len(d.New) - 2
		case q.direct(c) && len(q.bySubject[c.Package.Name()]) > 0:
			weight[c] = -2
		case q.direct(c):
			weight[c] = -1
		}
	}
	slices.SortFunc(causes, func(a, b BuildChange) int {
		return cmp.Or(weight[a]-weight[b], cmp.Compare(a.Package, b.Package), strings.Compare(a.Repo, b.Repo))
	})
	d.Builds = slices.Compact(causes)
	for _, c := range d.Builds {
		if d.Causes = append(d.Causes, c.Package); c.Event == Left {
			d.Departed = append(d.Departed, c.Package)
		}
	}
	d.Causes, d.Departed = sortedSet(d.Causes), sortedSet(d.Departed)
}

// replacedFiles returns the builds that both plans fetch, from files that differ.
func replacedFiles(older, newer *Plan) (replaced []BuildChange) {
	if older.Basis == nil || newer.Basis == nil {
		return nil
	}
	var was []ListedBuild
	for _, f := range older.Basis.Files {
		was = append(was, ListedBuild{Package: f.Package, Checksum: f.Checksum})
	}
	repos := map[Package]string{}
	var is []ListedBuild
	for _, f := range newer.Basis.Files {
		is, repos[f.Package] = append(is, ListedBuild{Package: f.Package, Checksum: f.Checksum}), f.Repo
	}
	for _, c := range compareLists("", was, "", is) {
		if c.Event == Replaced {
			c.Repo = repos[c.Package]
			replaced = append(replaced, c)
		}
	}
	return replaced
}
