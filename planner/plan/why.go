package plan

import (
	"fmt"
	"slices"
	"strings"
)

// Explanation tells what happens to a package on some hosts, and why.
type Explanation struct {
	Hosts []string `json:"hosts"`
	// Manager runs the events' commands.
	Manager Manager `json:"manager,omitempty"`
	// Result is what happens, in a sentence.
	Result string `json:"result"`
	// Events are the steps that bear on the package, in order.
	Events []Event `json:"events,omitempty"`
	// Held says why other builds are not taken.
	Held []string `json:"held,omitempty"`
}

// Event is what one step does to a package.
type Event struct {
	Task    string   `json:"task"`
	Source  *Source  `json:"source,omitempty"`
	Command []string `json:"command,omitempty"`
	// Chain leads from the command to the change or the failure.
	Chain []string `json:"chain"`
}

// Why explains what happens to a package, given by name or in full. Hosts with
// the same story share an explanation. An empty host means all hosts.
func (p *Plan) Why(pkg, host string) ([]Explanation, error) {
	name := nameOf(pkg)
	var all []Explanation
	_, known := p.Builds[name]
	about := p.narrowedTo(name)
	for i := range p.Groups {
		g := &p.Groups[i]
		if host != "" && !slices.Contains(g.Hosts, host) {
			continue
		}
		e, concerned := about.explain(g, name)
		known = known || concerned
		if host != "" {
			e.Hosts = []string{host}
		}
		if same := slices.IndexFunc(all, e.sameStory); same >= 0 {
			all[same].Hosts = slices.Concat(all[same].Hosts, e.Hosts)
		} else {
			all = append(all, e)
		}
	}
	switch {
	case host != "" && len(all) == 0:
		return nil, fmt.Errorf("the plan has no host %q", host)
	case !known:
		return nil, fmt.Errorf("no host has a package %q, and no step looks for one; give a package's name", pkg)
	}
	return all, nil
}

// narrowedTo returns a copy of the plan that has, of the installed and held packages, one name's alone.
func (p *Plan) narrowedTo(name string) *Plan {
	narrow := *p
	narrow.Installed = nil
	for _, stock := range p.Installed {
		if stock.Packages = slices.DeleteFunc(slices.Clone(stock.Packages), func(pkg Package) bool { return pkg.Name() != name }); len(stock.Packages) > 0 {
			narrow.Installed = append(narrow.Installed, stock)
		}
	}
	narrow.Held = slices.DeleteFunc(slices.Clone(p.Held), func(h Held) bool { return h.Build.Name() != name })
	return &narrow
}

// nameOf takes the name from a build as the JSON writes it.
func nameOf(pkg string) string {
	if strings.Contains(pkg, ":") {
		return Package(pkg).Name()
	}
	return pkg
}

func (e Explanation) sameStory(o Explanation) bool {
	return e.Result == o.Result && e.Manager == o.Manager && slices.Equal(e.Held, o.Held) &&
		slices.EqualFunc(e.Events, o.Events, func(a, b Event) bool { return a.Task == b.Task && slices.Equal(a.Chain, b.Chain) })
}

// explain also reports whether the group has anything to do with the name.
func (p *Plan) explain(g *Group, name string) (Explanation, bool) {
	if g.Status == StatusNotPlanned {
		return Explanation{Hosts: g.Hosts, Result: "Nothing is known of " + name + " here, for want of a capture."}, false
	}
	other := func(pkg Package) bool { return pkg.Name() != name }
	before, after := slices.DeleteFunc(p.Start(g), other), slices.DeleteFunc(p.End(g), other)
	e := Explanation{Hosts: g.Hosts, Manager: g.Manager, Result: result(name, before, after)}
	concerned := len(before)+len(after) > 0
	for i := range g.Steps {
		s := &g.Steps[i]
		chain := p.story(g, s, name)
		concerned = concerned || len(chain) > 0
		if len(chain) == 0 && !s.Ignored {
			chain = p.Failure(g, s)
		}
		if len(chain) > 0 {
			e.Events = append(e.Events, Event{Task: s.Task, Source: s.Source, Command: s.Command, Chain: chain})
		}
	}
	for _, h := range p.Held {
		if h.Build.Name() == name && slices.Contains(h.Groups, g.ID) {
			e.Held = append(e.Held, h.Sentence())
		}
	}
	switch {
	case g.Status == StatusCutShort:
		e.Held = append(e.Held, "A failure on another host ends the run early here.")
	case len(e.Events)+len(e.Held) == 0 && len(before) > 0:
		e.Held = []string{"No repository at hand has a newer build."}
	}
	return e, concerned
}

func result(name string, before, after []Package) string {
	versions := func(pkgs, others []Package) string {
		var words []string
		for _, pkg := range pkgs {
			words = append(words, pkg.versionBeside(slices.Concat(pkgs, others)...))
		}
		return strings.Join(slices.Compact(words), " and ")
	}
	from, to := versions(before, after), versions(after, before)
	switch {
	case from == "" && to == "":
		return name + " is not installed, before or after."
	case from == "":
		return fmt.Sprintf("%s is installed at %s.", name, to)
	case to == "":
		return fmt.Sprintf("%s %s is removed.", name, from)
	case slices.Equal(before, after):
		return fmt.Sprintf("%s stays at %s.", name, from)
	}
	return fmt.Sprintf("%s goes from %s to %s.", name, from, to)
}
