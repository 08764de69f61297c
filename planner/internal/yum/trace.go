package yum

import "fmt"

func (r *resolver) tracef(format string, args ...any) {
	if r.tracing {
		r.trace = append(r.trace, fmt.Sprintf(format, args...))
	}
}

func (r *resolver) traceEntry(e *entry) {
	if r.tracing {
		p := e.pkg
		r.tracef("---> Package %s.%s %s:%s-%s will be %s", p.family.name, p.Arch(), p.evr.Epoch, p.evr.Version, p.evr.Release, e.fate())
	}
}

// fate is yum's word for an entry.
func (e *entry) fate() string {
	switch {
	case e.state == updated:
		return "updated"
	case e.state == obsoleted:
		return "obsoleted"
	case e.state == erased:
		return "erased"
	case e.state == adding:
		return "installed"
	case e.downgrade:
		return "a downgrade"
	case e.pkg.twin != nil && e.updates == nil:
		return "reinstalled"
	case e.replacing:
		return "obsoleting"
	case e.updates != nil:
		return "an update"
	}
	return "installed"
}
