package planner

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/document"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/recipe"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/repo/index"
)

// addNewHosts adds a host that does not exist yet for each distinct course of
// steps. It is the first host that takes those steps, without the product.
func (f *fleet) addNewHosts(r recipe.Recipe) recipe.Recipe {
	courses := map[string][]int{}
	for i, step := range r.Steps {
		for _, host := range step.Hosts {
			courses[host] = append(courses[host], i)
		}
	}
	// A host with a capture makes the better model.
	models := append(slices.DeleteFunc(r.Hosts(), func(host string) bool { return f.starts[host] == nil }), r.Hosts()...)
	r.Steps = slices.Clone(r.Steps)
	taken := map[string]bool{}
	for _, model := range models {
		course := fmt.Sprint(courses[model])
		if taken[course] {
			continue
		}
		taken[course] = true
		name := "new-host-like-" + model
		m := machine{installed: index.NewSet(nil), settings: inventory.StockSettings(pkgconf.Yum)}
		note := "A new host is taken to have no package at all."
		if start := f.starts[model]; start != nil {
			m = machine{installed: withoutProduct(start, productOf(r, start, courses[model])), settings: f.settings[model], arch: start.Arch}
			note = "A new host is taken to be like its model, without the pinned packages, their dependants, and what only those require."
		}
		f.add(name, m, document.Capture{Assumed: true})
		if start := f.starts[model]; start != nil { // with its model's manager, architecture and streams
			h := start.Host
			h.Installed, h.RunningKernel = m.installed, ""
			f.starts[name] = start.With(h)
			f.captures[f.starts[name]] = document.Capture{Assumed: true}
		}
		f.note(name, note)
		for _, i := range courses[model] {
			r.Steps[i].Hosts = append(slices.Clone(r.Steps[i].Hosts), name)
		}
	}
	return r
}

// productOf returns the stated pins, and one for each package whose version some steps name.
func productOf(r recipe.Recipe, s *replay.State, steps []int) *goal.Set {
	pins := slices.Clone(r.Pins.All())
	for _, i := range steps {
		for _, args := range r.Steps[i].Commands() {
			c, err := s.Manager.Parse(args)
			if err != nil {
				continue
			}
			for _, text := range c.Asks() {
				if spec := s.Spec(text); spec.Version != "" {
					pins = append(pins, goal.Pin{Packages: []string{spec.Name}})
				}
			}
		}
	}
	return goal.NewSet(pins...)
}

// withoutProduct takes away the pinned packages and all that requires them,
// and then what was there only for their sake.
func withoutProduct(s *replay.State, pins *goal.Set) *index.Set {
	providers := map[index.Package][]index.Package{}
	for _, p := range s.Installed.Packages() {
		for _, need := range p.Requires() {
			for _, q := range s.Installed.Providing(need.Name) {
				if q != p && q.Gives(need) && !slices.Contains(providers[p], q) {
					providers[p] = append(providers[p], q)
				}
			}
		}
	}
	gone := map[index.Package]bool{}
	sweep := func(goes func(index.Package) bool) {
		for again := true; again; {
			again = false
			for _, p := range s.Installed.Packages() {
				if !gone[p] && goes(p) {
					gone[p], again = true, true
				}
			}
		}
	}
	sweep(func(p index.Package) bool {
		_, pinned := pins.For(p.Name())
		return pinned || slices.ContainsFunc(providers[p], func(q index.Package) bool { return gone[q] })
	})
	requirers := map[index.Package][]index.Package{}
	for p, qs := range providers {
		for _, q := range qs {
			requirers[q] = append(requirers[q], p)
		}
	}
	sweep(func(p index.Package) bool {
		return len(requirers[p]) > 0 && !slices.Contains(s.Config.Protected, p.Name()) &&
			!slices.ContainsFunc(requirers[p], func(q index.Package) bool { return !gone[q] })
	})
	return index.NewSet(slices.DeleteFunc(slices.Clone(s.Installed.Packages()), func(p index.Package) bool { return gone[p] }))
}
