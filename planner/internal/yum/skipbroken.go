package yum

import "slices"

const (
	maxSkipRounds = 29
	maxStalls     = 3
)

// skipBroken drops what fails, with all that came in only for it, until the rest
// resolves (_skipPackagesWithProblems). If it gives up, the first problems stand.
func (r *resolver) skipBroken() {
	if !r.SkipBroken || !r.failed() {
		return
	}
	original, stalls := r.problems, 0
	stalled := func() bool {
		stalls++
		r.recheckAll()
		return stalls >= maxStalls
	}
	var skipped []*pkg
	for round := 0; round < maxSkipRounds && r.failed() && r.fatal == nil; round++ {
		before, doomed := r.live(), r.doom()
		for _, p := range doomed {
			skipped = append(skipped, r.skip(p)...)
		}
		if len(doomed) == 0 && stalled() {
			break
		}
		r.loop(true)
		if slices.ContainsFunc(before, func(e *entry) bool { return e.withdrawn }) {
			stalls = 0
		} else if stalled() {
			break
		}
		if !r.failed() {
			r.recheckAll()
			r.mendReplacements()
			r.loopAndSay(true)
		}
	}
	if r.failed() {
		r.problems = original
	} else {
		r.skipped = append(r.skipped, skipped...)
	}
}

// dooming collects the packages that one round skips.
type dooming struct {
	pkgs     []*pkg
	doomed   map[*pkg]bool
	reliesOn map[*pkg][]*pkg // as the round starts
}

func (r *resolver) doom() []*pkg {
	d := dooming{doomed: map[*pkg]bool{}, reliesOn: map[*pkg][]*pkg{}}
	for _, e := range r.live() {
		for _, requirer := range e.requirers {
			d.reliesOn[requirer] = append(d.reliesOn[requirer], e.pkg)
		}
	}
	var targets []*pkg
	for _, p := range r.problems {
		target := p.pkg
		if !target.inTransaction() {
			target = p.culprit
		}
		if target != nil && !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	for _, target := range contested(&r.order, "errors", targets) {
		d.add(target)
		for _, e := range target.entries() {
			for _, relative := range slices.Concat(e.displaces(), e.relatives) {
				d.add(relative)
				d.release(relative)
			}
		}
		d.release(target)
		r.dropEveryArch(target)
	}
	return d.pkgs
}

func (d *dooming) add(pkgs ...*pkg) {
	for _, p := range pkgs {
		if !d.doomed[p] {
			d.doomed[p], d.pkgs = true, append(d.pkgs, p)
		}
	}
}

// release dooms what only p relied on, even if the user asked for it (_getDepsToRemove).
func (d *dooming) release(p *pkg) {
	isP := func(q *pkg) bool { return q == p }
	for _, provider := range d.reliesOn[p] {
		needed := slices.ContainsFunc(provider.entries(), func(e *entry) bool {
			e.relatives, e.requirers = slices.DeleteFunc(e.relatives, isP), slices.DeleteFunc(e.requirers, isP)
			if len(e.requirers) == 0 {
				d.add(e.displaces()...)
			}
			return len(e.requirers) > 0
		})
		if !needed && !d.doomed[provider] {
			d.add(provider)
			d.release(provider)
		}
	}
}

// displaces returns the installed packages that e is known to update or obsolete.
func (e *entry) displaces() []*pkg {
	if e.updates == nil {
		return e.replaces
	}
	return append([]*pkg{e.updates}, e.replaces...)
}

// skip withdraws p's version in every architecture, and returns the builds that will not come.
func (r *resolver) skip(p *pkg) []*pkg {
	var builds []*pkg
	for _, e := range p.family.entries {
		if e.pkg.evr != p.evr || e.withdrawn {
			continue
		}
		r.withdraw(e.pkg, nil)
		if !e.pkg.installed() {
			builds = append(builds, e.pkg)
			r.dropEveryArch(e.pkg)
		}
	}
	return builds
}

func (r *resolver) dropEveryArch(p *pkg) {
	if p.installed() {
		return
	}
	for _, q := range r.pool(p.family) {
		if q.evr == p.evr {
			r.drop(q)
		}
	}
}

// mendReplacements makes the two halves of each update and replacement agree again
// (_checkMissingObsoleted, _checkUpdatedLeftovers).
func (r *resolver) mendReplacements() {
	orphaned := func(e *entry, s state) bool { return e.state == s && !e.heir.inTransaction() }
	for _, e := range r.live() {
		for _, old := range e.replaces {
			if e.replacing && !old.inTransaction() {
				r.addObsoleted(old, e)
			}
		}
		if orphaned(e, obsoleted) {
			r.withdraw(e.pkg, nil)
		}
	}
	for _, e := range r.live() {
		if orphaned(e, updated) {
			r.withdraw(e.pkg, nil)
		}
	}
}
