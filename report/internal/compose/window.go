package compose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// erratum is an advisory with the hosts on which the run closes it, and leaves it open.
type erratum struct {
	plan.Erratum
	closed, open []string
}

// severities are those of Red Hat and Amazon, worst first.
var severities = []string{"critical", "important", "moderate", "medium", "low"}

// gravity orders advisories: security by severity, and then the rest.
func gravity(e plan.Erratum) int {
	if i := slices.Index(severities, strings.ToLower(e.Severity)); i >= 0 && e.Type == "security" {
		return i
	} else if e.Type == "security" {
		return len(severities)
	}
	return len(severities) + 1
}

func erratumKind(e plan.Erratum) string {
	if e.Type == "security" && gravity(e) < len(severities) {
		return capital(strings.ToLower(e.Severity))
	}
	return cmp.Or(e.Type, "other")
}

// errataOf returns the plan's advisories, worst first.
func errataOf(p *plan.Plan) []erratum {
	all, places := make([]erratum, len(p.Errata)), map[string]int{}
	for i, e := range p.Errata {
		all[i].Erratum, places[e.ID] = e, i
	}
	for _, g := range only(p.Groups, func(g plan.Group) bool { return g.Advisories != nil }) {
		for _, id := range g.Advisories.Applied {
			if i, ok := places[id]; ok {
				all[i].closed = append(all[i].closed, g.Hosts...)
			}
		}
		for _, id := range g.Advisories.Open {
			if i, ok := places[id]; ok {
				all[i].open = append(all[i].open, g.Hosts...)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b erratum) int { return gravity(a.Erratum) - gravity(b.Erratum) })
	return all
}

// errataTally reads "3 advisories (1 Critical, 2 bugfix) and 4 CVEs".
func errataTally(list []plan.Erratum) string {
	if len(list) == 0 {
		return "no advisory"
	}
	slices.SortStableFunc(list, func(a, b plan.Erratum) int { return gravity(a) - gravity(b) })
	kinds := each(groupBy(list, erratumKind), func(same []plan.Erratum) string { return fmt.Sprint(len(same), " ", erratumKind(same[0])) })
	text := fmt.Sprintf("%s (%s)", outline.Count(len(list), "advisory"), strings.Join(kinds, ", "))
	if cves := gather(list, func(e plan.Erratum) []string { return e.CVEs }); len(cves) > 0 {
		text += " and " + outline.Count(len(cves), "CVE")
	}
	return text
}

// windowDigest answers a change board in a few lines.
func (v *planView) windowDigest() []outline.Block {
	var b blocks
	if slices.ContainsFunc(v.Groups, func(g plan.Group) bool { return g.Advisories != nil }) {
		line := func(label string, hostsOf func(erratum) []string) {
			list := only(v.errata, func(e erratum) bool { return len(hostsOf(e)) > 0 })
			b.total(label, errataTally(each(list, func(e erratum) plan.Erratum { return e.Erratum }))+v.onSome(gather(list, hostsOf)))
		}
		line("Closes", func(e erratum) []string { return e.closed })
		line("Leaves open", func(e erratum) []string { return e.open })
	}
	if due := only(v.Groups, func(g plan.Group) bool { return len(g.Reboot) > 0 || g.RebootDue }); len(due) > 0 {
		names := gather(due, func(g plan.Group) []string { return g.Reboot })
		text := "Needed" + v.onSome(groupHosts(due)) + ", for " + cmp.Or(few(names, 60), "a kernel that is installed already") + "."
		if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, "kernel") }) {
			text += " A kernel's fixes are not in force until then."
		}
		b.total("Reboot", text)
	}
	b.total("Exact commands", v.exactDigest())
	b.total("Backout", v.backoutDigest())
	return b
}

func (b *blocks) total(label, text string) {
	if text != "" {
		b.add(outline.Paragraph{Label: label, Text: outline.Text{outline.Plain(sentence(text))}, Total: true})
	}
}

func (v *planView) onSome(hosts []string) string {
	if len(v.hosts) == 1 || len(hosts) == 0 {
		return ""
	}
	return fmt.Sprintf(" on %d of %s", len(hosts), outline.Count(len(v.hosts), "host"))
}

const packagesNotData = "It restores packages, not data."

// windowSections are the advisories, the reboots and the two kinds of commands.
func (v *planView) windowSections() []outline.Section {
	return []outline.Section{
		v.openSection(), v.closedSection(), v.rebootSection(),
		v.waySection("Backout", outline.Essential, backoutBlocks),
		v.waySection("Exact commands", outline.Detail, exactBlocks),
	}
}

func erratumRow(e plan.Erratum, hosts int) []outline.Span {
	return []outline.Span{outline.Code(e.ID), outline.Plain(erratumKind(e)), outline.Plain(fmt.Sprint(hosts)), outline.Plain(few(e.CVEs, 60))}
}

// openSection lists the open advisories by what holds them.
func (v *planView) openSection() outline.Section {
	type row struct {
		plan.Erratum
		cause string
		hosts []string
	}
	var rows []row
	for _, e := range only(v.errata, func(e erratum) bool { return len(e.open) > 0 }) {
		held := map[string]bool{}
		for _, o := range e.Held {
			r := row{Erratum: e.Erratum, cause: o.Cause}
			for _, id := range only(o.Groups, func(id plan.GroupID) bool { return id > 0 && int(id) <= len(v.Groups) }) {
				r.hosts = append(r.hosts, v.Groups[id-1].Hosts...)
			}
			for _, host := range r.hosts {
				held[host] = true
			}
			rows = append(rows, r)
		}
		if rest := only(e.open, func(host string) bool { return !held[host] }); len(rest) > 0 {
			rows = append(rows, row{e.Erratum, "No step asks for these.", rest})
		}
	}
	return outline.Section{Title: "Advisories left open", Noun: "open advisory", Weight: outline.Notable,
		Items: each(groupBy(rows, func(r row) string { return r.cause }), func(same []row) outline.Item {
			var b blocks
			b.table(each(same, func(r row) []outline.Span { return erratumRow(r.Erratum, len(r.hosts)) }), "Advisory", "Kind", "Hosts", "CVEs")
			return outline.Item{
				Title: same[0].cause, Blocks: b, Stands: len(same), Hosts: gather(same, func(r row) []string { return r.hosts }),
				Gist: []outline.Block{outline.Note(capital(errataTally(each(same, func(r row) plan.Erratum { return r.Erratum }))) + ".")},
			}
		})}
}

func (v *planView) closedSection() outline.Section {
	closed := only(v.errata, func(e erratum) bool { return len(e.closed) > 0 })
	return outline.Section{Title: "Advisories closed", Noun: "closed advisory", Weight: outline.Detail,
		Items: each(groupBy(closed, func(e erratum) string { return erratumKind(e.Erratum) }), func(same []erratum) outline.Item {
			var b blocks
			b.table(each(same, func(e erratum) []outline.Span { return erratumRow(e.Erratum, len(e.closed)) }), "Advisory", "Kind", "Hosts", "CVEs")
			return outline.Item{Title: capital(erratumKind(same[0].Erratum)), Blocks: b, Stands: len(same), Hosts: gather(same, func(e erratum) []string { return e.closed })}
		})}
}

func (v *planView) rebootSection() outline.Section {
	s := outline.Section{Title: "Reboots", Noun: "reboot list", Weight: outline.Notable, Quiet: true}
	due := only(v.Groups, func(g plan.Group) bool { return v.Simulation == nil && (len(g.Reboot) > 0 || g.RebootDue) })
	for _, alike := range groupBy(due, func(g plan.Group) string { return commas(g.Reboot...) }) {
		var b blocks
		b.hosts(groupHosts(alike))
		title := "For " + cmp.Or(series(alike[0].Reboot), "a kernel that is installed already")
		s.Items = append(s.Items, outline.Item{Title: title, Blocks: b, Hosts: groupHosts(alike), Packages: alike[0].Reboot})
	}
	return s
}

func packageTexts(pkgs []plan.Package) []string {
	return each(pkgs, func(p plan.Package) string { return string(p) })
}

// arrivedErrata is a diff's line on the advisories that only the new plan knows.
func arrivedErrata(diff *plan.Diff) []outline.Block {
	var b blocks
	if len(diff.Errata) > 0 {
		b.total("New errata", errataTally(slices.Clone(diff.Errata))+": "+few(each(diff.Errata, func(e plan.Erratum) string { return e.ID }), 100))
	}
	return b
}
