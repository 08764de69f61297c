package assumed

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// builder gathers a stock install: from the repositories where they have a
// package, and from stand-ins where they do not. It takes the oldest builds that
// serve, so that one which arrives changes the run and not its start.
type builder struct {
	service string
	release facts.Release
	build   index.EVR
	repos   []*index.Repository
	// chosen holds one build for each name, and order the names as they came.
	chosen   map[string]index.Package
	order    []string
	standIns []index.Package
	holes    []Hole
}

func newBuilder(service, version string, repos []*index.Repository) *builder {
	s := &builder{service: service, release: facts.ReleaseOf(version), repos: repos, chosen: map[string]index.Package{},
		build: index.EVR{Epoch: "0", Version: version, Release: plan.AssumedRelease}}
	if builds := s.builds(service, func(p index.Package) bool { return strings.HasPrefix(p.EVR().Version+".", version+".") }); len(builds) > 0 {
		s.build = builds[0].EVR()
	}
	return s
}

// find returns the packages that suit: the shortest name first, and its oldest build first.
func (s *builder) find(lookUp func(*index.Index) []index.Package, suits func(index.Package) bool) []index.Package {
	var found []index.Package
	for _, r := range s.repos {
		for _, p := range lookUp(r.Index()) {
			if (p.Arch() == Arch || p.Arch() == "noarch") && suits(p) {
				found = append(found, p)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b index.Package) int {
		return cmp.Or(cmp.Compare(len(a.Name()), len(b.Name())), cmp.Compare(a.Name(), b.Name()), a.EVR().Compare(b.EVR()))
	})
	return found
}

func (s *builder) builds(name string, suits func(index.Package) bool) []index.Package {
	return s.find(func(idx *index.Index) []index.Package { return idx.Named(name) }, suits)
}

func (s *builder) providers(need index.Capability) []index.Package {
	return s.find(func(idx *index.Index) []index.Package {
		return slices.Concat(idx.Providing(need.Name), idx.Owning(need.Name))
	},
		func(p index.Package) bool { return meets(p, need) })
}

func (s *builder) take(p index.Package) {
	if _, has := s.chosen[p.Name()]; !has {
		s.order = append(s.order, p.Name())
	}
	s.chosen[p.Name()] = p
}

func (s *builder) standIn(h index.Header) {
	p := index.NewIndex([]index.Header{h}).At(0)
	s.standIns = append(s.standIns, p)
	s.take(p)
}

func (s *builder) addProduct(name string) {
	builds := s.builds(name, func(index.Package) bool { return true })
	if i := slices.IndexFunc(builds, func(p index.Package) bool { return p.EVR() == s.build }); i >= 0 {
		s.take(builds[i])
		return
	}
	h := ProductHeader(s.service, name, s.build)
	// yum updates to an older build than the newest only within one architecture.
	if len(builds) > 0 {
		h.NEVRA.Arch = builds[0].Arch()
	}
	s.standIn(h)
}

// addSystem takes the oldest build that went with the release. The playbooks
// update a few such packages, and would not try a build that the host already
// has: so if that one cannot be installed from the repositories, it is a hole.
func (s *builder) addSystem(name string) {
	line, updated := versionLine(name, s.release)
	builds := s.builds(name, line.holds)
	if len(builds) == 0 {
		s.standIn(index.Header{NEVRA: index.NEVRA{Name: name, EVR: line.standIn(), Arch: Arch}})
		return
	}
	s.take(builds[0])
	if !updated || builds[len(builds)-1].EVR() != builds[0].EVR() {
		return
	}
	for _, need := range builds[0].Requires() {
		if !isRPMs(need) && !basics.MatchString(need.Name) && len(s.providers(need)) == 0 && !s.standInMeets(need) {
			s.holes = append(s.holes, Hole{builds[0].NEVRA(), need})
			return
		}
	}
}

// complete adds what the packages require. What no repository has is put down
// to one stand-in for the rest of the operating system.
func (s *builder) complete() *index.Set {
	rest := index.Header{NEVRA: index.NEVRA{Name: "assumed-base-system", EVR: index.EVR{Epoch: "0", Version: "0", Release: plan.AssumedRelease}, Arch: "noarch"}}
	var lacking []index.Capability
	// A build only ever gives way to a newer one, so this ends.
	for changed := true; changed; {
		changed, lacking = false, nil
		for i := 0; i < len(s.order); i++ {
			p := s.chosen[s.order[i]]
			for _, need := range slices.Concat(p.Requires(), s.basicNeeds(p)) {
				if s.met(need) {
					continue
				}
				if s.supply(need, p) {
					changed = true
				} else if given := least(need); !slices.Contains(lacking, given) {
					lacking = append(lacking, given)
				}
				if s.chosen[p.Name()] != p {
					i--
					break
				}
			}
		}
	}
	if rest.Relations[index.Provides] = lacking; len(lacking) > 0 {
		s.standIn(rest)
	}
	var all []index.Package
	for _, name := range s.order {
		all = append(all, s.chosen[name])
	}
	return index.NewSet(all)
}

func (s *builder) met(need index.Capability) bool {
	taken := func(p index.Package) bool { return s.chosen[p.Name()] == p && meets(p, need) }
	return isRPMs(need) || s.standInMeets(need) || slices.ContainsFunc(s.repos, func(r *index.Repository) bool {
		return slices.ContainsFunc(r.Index().Providing(need.Name), taken) || slices.ContainsFunc(r.Index().Owning(need.Name), taken)
	})
}

func (s *builder) standInMeets(need index.Capability) bool {
	return slices.ContainsFunc(s.standIns, func(p index.Package) bool { return meets(p, need) })
}

// supply meets a need with a new name or a newer build. Where the host is already
// past every build that would do, the requirer moves on to its own next build.
func (s *builder) supply(need index.Capability, requirer index.Package) bool {
	providers := s.providers(need)
	if i := slices.IndexFunc(providers, s.mayTake); i >= 0 {
		s.take(providers[i])
		return true
	}
	if next := s.builds(requirer.Name(), s.mayTake); len(providers) > 0 && len(next) > 0 {
		s.take(next[0])
		return true
	}
	return false
}

// mayTake reports whether a system package is new to the host, or newer than a real build that it has.
func (s *builder) mayTake(p index.Package) bool {
	line, _ := versionLine(p.Name(), s.release)
	has, ok := s.chosen[p.Name()]
	return !strings.Contains(p.Name(), s.service) && line.holds(p) && (!ok || !slices.Contains(s.standIns, has) && p.EVR().Compare(has.EVR()) > 0)
}

// least returns what a host surely provides if it meets a need.
func least(need index.Capability) index.Capability {
	if need.Op == index.Equal {
		return need
	}
	return index.Capability{Name: need.Name}
}

func isRPMs(need index.Capability) bool { return strings.HasPrefix(need.Name, "rpmlib(") }

// basics matches what the smallest install of RHEL has: a shell, glibc and systemd.
var basics = regexp.MustCompile(`^(/(usr/)?bin/(sh|bash|env|python)$|/sbin/ldconfig$|rtld\(|lib(c|dl|m|pthread|resolv|rt)\.so|systemd(-units|-sysv)?$)`)

// basicNeeds returns those that any build of a stand-in's name requires. It names
// none, and its update must not fail for want of one.
func (s *builder) basicNeeds(standIn index.Package) []index.Capability {
	if !slices.Contains(s.standIns, standIn) {
		return nil
	}
	needs := []index.Capability{{Name: "/bin/sh"}}
	for _, r := range s.repos {
		for _, p := range r.Index().Named(standIn.Name()) {
			for _, need := range p.Requires() {
				if basic := (index.Capability{Name: need.Name}); p.Arch() != "i686" && !slices.Contains(needs, basic) && basics.MatchString(need.Name) {
					needs = append(needs, basic)
				}
			}
		}
	}
	return needs
}

func meets(p index.Package, need index.Capability) bool {
	return p.Gives(need) || strings.HasPrefix(need.Name, "/") && slices.Contains(p.Files(), need.Name)
}
