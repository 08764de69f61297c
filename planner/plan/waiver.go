package plan

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

// Waivers is a file of accepted findings. See ReadWaivers.
type Waivers struct {
	input   Input
	waivers []waiver
}

// waiver names findings by key, or by rule and subject. No hosts means all.
type waiver struct {
	Waived
	key     Key
	rule    Rule
	subject glob
	hosts   []glob
}

// glob is a pattern in which * stands for any text. The zero value matches everything.
type glob struct {
	text    string
	pattern *regexp.Regexp
}

func newGlob(text string) (glob, error) {
	pattern, err := regexp.Compile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, ".*") + "$")
	return glob{text, pattern}, err
}

func (g glob) matches(s string) bool { return g.pattern == nil || g.pattern.MatchString(s) }

// Apply marks the findings that a waiver covers on the day asOf, in place of any earlier marks,
// and records the waivers that have expired or match nothing. A finding that is covered on only
// some of its hosts is split in two. The verdict never changes.
//
// A nil *Waivers keeps the marks of a saved plan, but for those that have expired.
func (w *Waivers) Apply(p *Plan, asOf time.Time) {
	today := asOf.Format(time.DateOnly)
	if w == nil {
		expireMarks(p, today)
		return
	}
	used := make([]bool, len(w.waivers))
	findings := make([]Finding, 0, len(p.Findings))
	for _, f := range p.Findings {
		findings = append(findings, w.mark(f, today, used)...)
	}
	p.Findings, p.IdleWaivers = findings, nil
	for i, waiver := range w.waivers {
		if !used[i] {
			p.IdleWaivers = append(p.IdleWaivers, IdleWaiver{waiver.Waived, waiver.target(), waiver.expired(today)})
		}
	}
	p.Inputs = append(slices.DeleteFunc(p.Inputs, func(in Input) bool { return in.Kind == InputWaivers }), w.input)
}

// mark returns what is left of f, then a part for each waiver that covers some of it.
func (w *Waivers) mark(f Finding, today string, used []bool) []Finding {
	f.Waived = nil
	var parts []Finding
	left := f.Hosts
	open := true
	for i, waiver := range w.waivers {
		if waiver.expired(today) || !waiver.names(f) {
			continue
		}
		if len(waiver.hosts) > 0 && !slices.ContainsFunc(f.Hosts, waiver.coversHost) {
			continue
		}
		used[i] = true
		part := f
		part.Waived = &waiver.Waived
		part.Hosts, left = partition(left, waiver.coversHost)
		if open && (len(part.Hosts) > 0 || len(f.Hosts) == 0) {
			parts = append(parts, part)
			open = len(left) > 0
		}
	}
	if open {
		f.Hosts = left
		parts = slices.Insert(parts, 0, f)
	}
	return parts
}

func expireMarks(p *Plan, today string) {
	for i, f := range p.Findings {
		if f.Waived != nil && f.Waived.expired(today) {
			p.IdleWaivers = append(p.IdleWaivers, IdleWaiver{*f.Waived, string(f.Key), true})
			p.Findings[i].Waived = nil
		}
	}
}

// Dates written YYYY-MM-DD sort as text.
func (w Waived) expired(today string) bool { return w.Expires != "" && w.Expires < today }

func (w waiver) names(f Finding) bool {
	if w.key != "" {
		return w.key == f.Key
	}
	return w.rule == f.Rule && w.subject.matches(f.Subject)
}

func (w waiver) coversHost(host string) bool {
	return len(w.hosts) == 0 || slices.ContainsFunc(w.hosts, func(g glob) bool { return g.matches(host) })
}

func (w waiver) target() string {
	if w.key != "" {
		return string(w.key)
	}
	return strings.TrimSpace(string(w.rule) + " " + w.subject.text)
}

func partition(hosts []string, test func(string) bool) (yes, no []string) {
	yes, no = []string{}, []string{}
	for _, host := range hosts {
		if test(host) {
			yes = append(yes, host)
		} else {
			no = append(no, host)
		}
	}
	return yes, no
}
