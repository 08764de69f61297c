package index

import (
	"slices"
	"strings"
)

// Rebuilt returns the header as it would be for the build n: wherever its relations and paths name
// its own version, they name n's. That keeps the exact links between the packages of one source.
func (h Header) Rebuilt(n NEVRA) Header {
	from := h.NEVRA
	paths := strings.NewReplacer(
		from.Version+"-"+from.Release, n.Version+"-"+n.Release,
		from.Name+"-"+from.Version, n.Name+"-"+n.Version,
	)
	h.NEVRA, h.SourceRPM, h.Files = n, paths.Replace(h.SourceRPM), slices.Clone(h.Files)
	for i, path := range h.Files {
		h.Files[i] = paths.Replace(path)
	}
	for r, list := range h.Relations {
		h.Relations[r] = slices.Clone(list)
		for i, c := range list {
			h.Relations[r][i] = rebuiltCapability(c, from.EVR, n.EVR)
		}
	}
	return h
}

func rebuiltCapability(c Capability, from, to EVR) Capability {
	if !c.Rich() {
		c.EVR = rebuiltEVR(c.EVR, from, to)
	} else if e, err := c.Expr(); err == nil && rebuildExpr(&e, from, to) {
		if e.Op == Leaf {
			return e.Leaf
		}
		return Capability{Name: e.String()}
	}
	return c
}

// rebuildExpr reports whether it changed e.
func rebuildExpr(e *Expr, from, to EVR) bool {
	was := e.Leaf.EVR
	e.Leaf.EVR = rebuiltEVR(was, from, to)
	changed := e.Leaf.EVR != was
	for i := range e.Args {
		changed = rebuildExpr(&e.Args[i], from, to) || changed
	}
	return changed
}

func rebuiltEVR(evr, from, to EVR) EVR {
	// A kernel provides its release with the architecture appended.
	suffix, sameRelease := strings.CutPrefix(evr.Release, from.Release)
	switch {
	case evr.Version != from.Version:
		return evr
	case sameRelease && (suffix == "" || suffix[0] == '.'):
		evr.Release = to.Release + suffix
	case evr.Release != "":
		return evr
	}
	if evr.Version = to.Version; evr.Epoch == from.Epoch {
		evr.Epoch = to.Epoch
	}
	return evr
}
