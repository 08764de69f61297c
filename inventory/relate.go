package inventory

import (
	"slices"

	"github.com/updrift/updrift/inventory/internal/pkglist"
	"github.com/updrift/updrift/repo/index"
)

// Installed is a host's packages with their relations.
type Installed struct {
	Set *index.Set
	// Inferred holds the members whose relations are a guess, and the build that it rests on.
	Inferred map[index.Package]index.NEVRA
	// Opaque holds the members of which only the name and version are known.
	Opaque []index.Package
}

// Relate gives every listed package its relations. A package of a plain list takes them
// from the same build on another host or in one of repos. Failing that, they are inferred
// from the nearest build of the same name. Relate does no I/O.
func Relate(listings []*Listing, repos []*index.Index) map[*Listing]Installed {
	result := make(map[*Listing]Installed, len(listings))
	var distinct []*Listing
	for _, l := range listings {
		if _, seen := result[l]; !seen {
			result[l], distinct = Installed{}, append(distinct, l)
		}
	}
	r := newRelater(distinct, repos)
	origins := make([][]*origin, len(distinct))
	for i, l := range distinct {
		origins[i] = r.originsOf(l)
	}
	drafts := index.NewIndex(r.drafts)
	for _, o := range r.origins {
		if o.pkg.IsZero() {
			o.pkg = drafts.At(o.draft)
		}
	}
	f := fitter{relater: r, byText: map[string]int{}}
	fits := make([]map[*origin]int, len(distinct))
	for i, l := range distinct {
		result[l] = installed(origins[i], nil, nil)
		fits[i] = f.fit(origins[i], result[l].Set)
	}
	fitted := index.NewIndex(f.headers)
	for i, l := range distinct {
		if len(fits[i]) > 0 {
			result[l] = installed(origins[i], fits[i], fitted)
		}
	}
	return result
}

// origin says where a listed package's relations come from.
type origin struct {
	pkg    index.Package
	draft  int           // in relater.drafts, while pkg is zero
	model  index.Package // the build from which they are inferred, if they are
	opaque bool
}

type relater struct {
	indexes []*index.Index // the hosts' come first, since they list every file
	epochs  map[index.NEVRA]string
	origins map[pkglist.Entry]*origin
	shared  map[*pkglist.Entry]*origin // the same, quicker for the hosts of one capture
	drafts  []index.Header
}

func newRelater(listings []*Listing, repos []*index.Index) *relater {
	r := &relater{epochs: map[index.NEVRA]string{}, origins: map[pkglist.Entry]*origin{}, shared: map[*pkglist.Entry]*origin{}}
	for _, l := range listings {
		for _, e := range l.entries {
			if e.Build != nil && !slices.Contains(r.indexes, e.Build.Package.Index()) {
				r.indexes = append(r.indexes, e.Build.Package.Index())
			}
			if n := e.NEVRA; e.Build == nil && n.Epoch != "0" {
				n.Epoch = "0"
				r.epochs[n] = e.NEVRA.Epoch
			}
		}
	}
	r.indexes = append(r.indexes, repos...)
	return r
}

func (r *relater) originsOf(l *Listing) []*origin {
	origins := make([]*origin, 0, len(l.entries))
	for i, e := range l.entries {
		if e.NEVRA.Arch == "src" || i > 0 && e.NEVRA == l.entries[i-1].NEVRA {
			continue
		}
		o := r.shared[e]
		if o == nil {
			if o = r.origins[*e]; o == nil {
				o = r.find(*e)
			}
			r.origins[*e], r.shared[e] = o, o
		}
		origins = append(origins, o)
	}
	return origins
}

func (r *relater) find(e pkglist.Entry) *origin {
	if e.Build != nil {
		return &origin{pkg: e.Build.Package}
	}
	n := e.NEVRA
	if epoch, ok := r.epochs[n]; ok && !e.EpochKnown {
		n.Epoch, e.EpochKnown = epoch, true
	}
	var builds []index.Package
	for _, idx := range r.indexes {
		builds = append(builds, idx.Named(n.Name)...)
	}
	builds = slices.DeleteFunc(builds, func(p index.Package) bool { return p.Arch() == "src" || p.Arch() == "nosrc" })
	if same := sameBuild(n, e.EpochKnown, builds); !same.IsZero() {
		return &origin{pkg: same}
	}
	o := &origin{draft: len(r.drafts), model: nearestBuild(n, builds), opaque: len(builds) == 0}
	header := index.Header{NEVRA: n}
	if !o.opaque {
		if !e.EpochKnown {
			n.Epoch = o.model.EVR().Epoch
		}
		header = o.model.Header().Rebuilt(n)
	}
	r.drafts = append(r.drafts, header)
	return o
}

// sameBuild returns the zero Package if there is none, or if only the unknown epoch
// would tell two apart.
func sameBuild(n index.NEVRA, epochKnown bool, builds []index.Package) (same index.Package) {
	for _, p := range builds {
		other := p.NEVRA()
		if !epochKnown {
			other.Epoch = n.Epoch
		}
		switch {
		case other != n:
		case same.IsZero():
			same = p
		case same.NEVRA() != p.NEVRA():
			return index.Package{}
		}
	}
	return same
}

// installed gathers a host's packages, taking those in fits from the index fitted.
func installed(origins []*origin, fits map[*origin]int, fitted *index.Index) Installed {
	var result Installed
	pkgs := make([]index.Package, len(origins))
	for i, o := range origins {
		pkgs[i] = o.pkg
		if n, ok := fits[o]; ok {
			pkgs[i] = fitted.At(n)
		}
		if o.opaque {
			result.Opaque = append(result.Opaque, pkgs[i])
		} else if !o.model.IsZero() {
			if result.Inferred == nil {
				result.Inferred = map[index.Package]index.NEVRA{}
			}
			result.Inferred[pkgs[i]] = o.model.NEVRA()
		}
	}
	result.Set = index.NewSet(pkgs)
	return result
}
