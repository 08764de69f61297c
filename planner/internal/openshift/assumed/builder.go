package assumed

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/pins"
	"github.com/updrift/updrift/repo/index"
)

// builder gathers a stock install: from the repositories where they have a
// package, and from stand-ins where they do not.
type builder struct {
	service string
	release facts.Release
	build   index.EVR
	repos   []*index.Repository
	// chosen holds one build for each name.
	chosen []index.Package
}

func newBuilder(service, version string, repos []*index.Repository) *builder {
	s := &builder{service: service, release: facts.ReleaseOf(version), repos: repos, build: index.EVR{Epoch: "0", Version: version, Release: "1.el7"}}
	if !pins.IsBuild(version) {
		s.build.Version += ".0"
	}
	if p, ok := s.best(named(service), func(p index.Package) bool { return strings.HasPrefix(p.EVR().Version+".", version+".") }); ok {
		s.build = p.EVR()
	}
	return s
}

func named(name string) func(*index.Index) []index.Package {
	return func(idx *index.Index) []index.Package { return idx.Named(name) }
}

// best returns the newest build of the shortest name that suits.
func (s *builder) best(find func(*index.Index) []index.Package, suits func(index.Package) bool) (index.Package, bool) {
	var candidates []index.Package
	for _, r := range s.repos {
		for _, p := range find(r.Index()) {
			if (p.Arch() == "x86_64" || p.Arch() == "noarch") && !s.has(p.Name()) && suits(p) {
				candidates = append(candidates, p)
			}
		}
	}
	if len(candidates) == 0 {
		return index.Package{}, false
	}
	return slices.MinFunc(candidates, func(a, b index.Package) int {
		return cmp.Or(cmp.Compare(len(a.Name()), len(b.Name())), cmp.Compare(a.Name(), b.Name()), b.EVR().Compare(a.EVR()))
	}), true
}

func (s *builder) has(name string) bool {
	return slices.ContainsFunc(s.chosen, func(p index.Package) bool { return p.Name() == name })
}

func (s *builder) standIn(h index.Header) {
	s.chosen = append(s.chosen, index.NewIndex([]index.Header{h}).At(0))
}

func (s *builder) addProduct(name string) {
	if p, ok := s.best(named(name), func(p index.Package) bool { return p.EVR() == s.build }); ok {
		s.chosen = append(s.chosen, p)
		return
	}
	h := ProductHeader(s.service, name, s.build)
	// yum updates to an older build than the newest only within one architecture.
	if other, ok := s.best(named(name), func(index.Package) bool { return true }); ok {
		h.NEVRA.Arch = other.Arch()
	}
	s.standIn(h)
}

// addSystem takes the newest build, as on a host that is kept patched, unless
// an excluder or the release rules that out.
func (s *builder) addSystem(name string) {
	evr := standInVersion(name, s.release)
	suits := func(p index.Package) bool {
		return name != "docker" && name != "cri-o" || facts.ReleaseOf(p.EVR().Version) == facts.ReleaseOf(evr.Version)
	}
	if p, ok := s.best(named(name), suits); ok {
		s.chosen = append(s.chosen, p)
	} else if !s.has(name) {
		s.standIn(index.Header{NEVRA: index.NEVRA{Name: name, EVR: evr, Arch: "x86_64"}})
	}
}

// complete adds what the packages require. What no repository has is put down
// to one stand-in for the rest of the operating system.
func (s *builder) complete() *index.Set {
	rest := index.Header{NEVRA: index.NEVRA{Name: "assumed-base-system", EVR: index.EVR{Epoch: "0", Version: "7", Release: "0"}, Arch: "noarch"}}
	for i := 0; i < len(s.chosen); i++ {
		for _, need := range slices.Concat(s.chosen[i].Requires(), s.basicNeeds(s.chosen[i].Name())) {
			if strings.HasPrefix(need.Name, "rpmlib(") || slices.ContainsFunc(s.chosen, func(p index.Package) bool { return meets(p, need) }) {
				continue
			}
			find := func(idx *index.Index) []index.Package {
				return slices.Concat(idx.Providing(need.Name), idx.Owning(need.Name))
			}
			if p, ok := s.best(find, func(p index.Package) bool { return meets(p, need) && !strings.HasPrefix(p.Name(), s.service) }); ok {
				s.chosen = append(s.chosen, p)
			} else if given := (index.Capability{Name: need.Name}); !slices.Contains(rest.Relations[index.Provides], given) {
				rest.Relations[index.Provides] = append(rest.Relations[index.Provides], given)
			}
		}
	}
	if len(rest.Relations[index.Provides]) > 0 {
		s.standIn(rest)
	}
	return index.NewSet(s.chosen)
}

// basics matches what the smallest install of RHEL has: a shell, glibc and systemd.
var basics = regexp.MustCompile(`^(/(usr/)?bin/(sh|bash|env|python)$|/sbin/ldconfig$|rtld\(|lib(c|dl|m|pthread|resolv|rt)\.so|systemd(-units|-sysv)?$)`)

// basicNeeds returns those that any build of a name requires. A stand-in names
// none, and its update must not fail for want of one.
func (s *builder) basicNeeds(name string) []index.Capability {
	needs := []index.Capability{{Name: "/bin/sh"}}
	for _, r := range s.repos {
		for _, p := range r.Index().Named(name) {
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
