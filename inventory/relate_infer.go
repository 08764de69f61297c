package inventory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/repo/index"
)

// nearestBuild chooses the model for a build that is nowhere to be found. It prefers the
// same architecture, then the most leading segments in common, then the closest older
// build, then the closest newer one. Epochs play no part, since n's may be unknown.
func nearestBuild(n index.NEVRA, builds []index.Package) index.Package {
	if len(builds) == 0 {
		return index.Package{}
	}
	rank := func(p index.Package) (otherArch, shared, side int) {
		if p.Arch() != n.Arch {
			otherArch = 1
		}
		if compareWithoutEpoch(p.EVR(), n.EVR) > 0 {
			side = 1
		}
		return otherArch, sharedSegments(p.EVR(), n.EVR), side
	}
	return slices.MinFunc(builds, func(a, b index.Package) int {
		archA, sharedA, sideA := rank(a)
		archB, sharedB, sideB := rank(b)
		closer := compareWithoutEpoch(a.EVR(), b.EVR())
		if sideA == 0 {
			closer = -closer
		}
		return cmp.Or(archA-archB, sharedB-sharedA, sideA-sideB, closer, b.EVR().Compare(a.EVR()), strings.Compare(a.Arch(), b.Arch()))
	})
}

func compareWithoutEpoch(a, b index.EVR) int {
	a.Epoch = b.Epoch
	return a.Compare(b)
}

func sharedSegments(a, b index.EVR) int {
	x, y := strings.Split(a.Version+".-."+a.Release, "."), strings.Split(b.Version+".-."+b.Release, ".")
	n := 0
	for n < min(len(x), len(y)) && x[n] == y[n] {
		n++
	}
	return n
}

// fitter corrects inferred relations by the one thing known about the real ones:
// rpm let these packages be installed together.
type fitter struct {
	*relater
	headers []index.Header
	byText  map[string]int // so that hosts share a header that was corrected alike
}

// fit returns, for each inferred package that does not fit the host, the number of a header that does.
func (f *fitter) fit(origins []*origin, host *index.Set) map[*origin]int {
	fits := map[*origin]int{}
	for _, o := range origins {
		if o.model.IsZero() {
			continue
		}
		p := o.pkg
		requires := f.metRequirements(p, host)
		conflicts := slices.DeleteFunc(p.Conflicts(), func(c index.Capability) bool {
			return slices.ContainsFunc(host.Providing(c.Name), func(q index.Package) bool { return q != p && q.Gives(c) })
		})
		var replaced []string // installed, so not yet replaced by the real build
		obsoletes := slices.DeleteFunc(p.Obsoletes(), func(c index.Capability) bool {
			hit := slices.ContainsFunc(host.Named(c.Name), func(q index.Package) bool {
				return q != p && c.Overlaps(index.Capability{Name: c.Name, Op: index.Equal, EVR: q.EVR()})
			})
			if hit && c.Name != p.Name() {
				replaced = append(replaced, c.Name)
			}
			return hit
		})
		if slices.Equal(requires, p.Requires()) && len(conflicts)+len(obsoletes) == len(p.Conflicts())+len(p.Obsoletes()) {
			continue
		}
		key := fmt.Sprint(o.draft, requires, conflicts, obsoletes)
		if _, ok := f.byText[key]; !ok {
			h := p.Header()
			h.Relations[index.Requires], h.Relations[index.Conflicts], h.Relations[index.Obsoletes] = requires, conflicts, obsoletes
			h.Relations[index.Provides] = slices.DeleteFunc(h.Relations[index.Provides], func(c index.Capability) bool { return slices.Contains(replaced, c.Name) })
			f.byText[key], f.headers = len(f.headers), append(f.headers, h)
		}
		fits[o] = f.byText[key]
	}
	return fits
}

// metRequirements returns p's requirements as the host meets them. One that is not met
// cannot be real, as when the model requires a package that later builds split off. Where
// the host has another build of a provider, the link stays, without a version, so that a
// change to that package still shows as a change to something that p needs.
func (f *fitter) metRequirements(p index.Package, host *index.Set) []index.Capability {
	var met []index.Capability
	for _, c := range p.Requires() {
		providers := host.Providing(c.Name)
		switch {
		case strings.HasPrefix(c.Name, "/") || c.Rich() || slices.ContainsFunc(providers, func(q index.Package) bool { return q.Gives(c) }):
			met = append(met, c)
		case len(providers) > 0:
			met = append(met, index.Capability{Name: c.Name})
		default:
			if name := f.installedProvider(c.Name, host); name != "" && name != p.Name() {
				met = append(met, index.Capability{Name: name})
			}
		}
	}
	return met
}

// installedProvider returns the name of an installed package of which another build provides capability.
func (f *fitter) installedProvider(capability string, host *index.Set) string {
	for _, idx := range f.indexes {
		for _, q := range idx.Providing(capability) {
			if len(host.Named(q.Name())) > 0 {
				return q.Name()
			}
		}
	}
	return ""
}
