package solv

import "slices"

// waiver is a part of the policy that a job sets aside: the arch rules of a
// name, or the rules that keep an installed package.
type waiver struct {
	arches  *family
	release ID
}

func (s *Solver) waivers(job Job) []waiver {
	var list []waiver
	for _, r := range s.rules[s.jobRulesEnd:s.firstLearnt] {
		if r.Kind != LockStep {
			continue
		}
		named := job.Kind == Install && slices.Contains(job.Members, r.Package)
		mateErased := job.Kind == Erase && s.InstalledLockStep && s.Installed(r.Package) &&
			slices.ContainsFunc(job.Members, func(q ID) bool { return slices.Contains(r.Literals, q) })
		if named || mateErased {
			list = append(list, waiver{arches: s.at(r.Package).family})
		}
	}
	for _, i := range s.releasedBy(job) {
		list = append(list, waiver{release: i})
	}
	return list
}

func (s *Solver) releasedBy(job Job) []ID {
	switch {
	case job.Kind == Erase:
		return keep(job.Members, s.Installed)
	case job.Kind != Install:
		return nil
	case slices.ContainsFunc(job.Members, s.Installed):
		// Naming the installed build alone says that it is good enough.
		if i := job.Members[0]; len(job.Members) == 1 && !job.Best && !s.LimitKeepsBest && s.standing[i].best != nil {
			return job.Members
		}
		return nil
	}
	var common []ID
	for n, p := range job.Members {
		replaced := s.installedVictims(p)
		if !s.is(p, isInstallOnly) {
			replaced = append(replaced, keep(s.installedNamesakes(p), func(i ID) bool { return s.shareColour(i, p) })...)
		}
		common = keep(replaced, func(i ID) bool { return (n == 0 || slices.Contains(common, i)) && !s.vendorForbids(i, p) })
	}
	return common
}

func (s *Solver) setWaived(w waiver, waived bool) {
	if w.arches != nil {
		for id := s.jobRulesEnd; id < s.firstLearnt; id++ {
			if r := &s.rules[id]; r.Kind == LockStep && s.at(r.Package).family == w.arches {
				r.off = waived
			}
		}
		return
	}
	st := &s.standing[w.release]
	st.released, s.rules[st.update].off = waived, waived
	for _, id := range st.best {
		s.rules[id].off = waived
	}
}

// standingWaivers returns those of the jobs that are not dropped, and of the clean-up.
func (s *Solver) standingWaivers() []waiver {
	var list []waiver
	for j, job := range s.Jobs {
		if !s.dropped[int32(j)] {
			list = append(list, s.waivers(job)...)
		}
	}
	for i := range s.installed {
		if s.inCleanup(i) {
			list = append(list, waiver{release: i})
		}
	}
	return list
}

func (s *Solver) applyWaivers() {
	s.findCleanup()
	for _, w := range s.standingWaivers() {
		s.setWaived(w, true)
	}
}

// withdraw undoes the waivers that nothing else asks for.
func (s *Solver) withdraw(waivers ...waiver) {
	standing := s.standingWaivers()
	for _, w := range waivers {
		if !slices.Contains(standing, w) {
			s.setWaived(w, false)
		}
	}
}

// dropWeak gives up a weak rule, and the whole job if it is a job's.
func (s *Solver) dropWeak(id ruleID) {
	if s.rules[id].Kind == choice {
		s.dropChoice(s.choiceOf(id))
		return
	}
	job := s.rules[id].Job
	s.switchOffJob(job)
	if s.dropped == nil {
		s.dropped = map[int32]bool{}
	}
	s.dropped[job] = true
	s.findCleanup()
	s.withdraw(s.waivers(s.Jobs[job])...)
}

func (s *Solver) switchOffJob(job int32) {
	for id := s.firstJobRule; id < s.firstLearnt; id++ {
		if r := &s.rules[id]; (r.Kind == Asked || r.Kind == BestOfJob) && r.Job == job {
			r.off = true
		}
	}
}
