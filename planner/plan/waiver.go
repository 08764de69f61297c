package plan

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

// Waived is the waiver that covers a finding.
type Waived struct {
	Reason string `json:"reason"`
	// Actual is the finding's actual that the waiver names, in which * stands for any text.
	Actual string `json:"actual,omitempty"`
	// Expires is the last day, as YYYY-MM-DD, on which the waiver holds.
	Expires string `json:"expires,omitempty"`
	Source  Source `json:"source"`
}

// IdleWaiver is a waiver that has expired, or else matches no finding.
type IdleWaiver struct {
	Waived
	// Target is the key, or the rule and subject, that the waiver names.
	Target  string `json:"target"`
	Expired bool   `json:"expired"`
	// Lapsed are the findings that it would still cover, had it not expired.
	Lapsed []Lapse `json:"lapsed,omitempty"`
}

// Lapse is a finding on some hosts, or with none on the whole run.
type Lapse struct {
	Key   Key      `json:"key"`
	Hosts []string `json:"hosts"`
}

// Waivers is a file of accepted findings. See ReadWaivers.
type Waivers struct {
	input   Input
	waivers []waiver
	// order has those that name an actual first, since a diff lets them cover more.
	order []int
}

// waiver names findings by key, or by rule and subject. No hosts means all.
type waiver struct {
	Waived
	key     Key
	rule    Rule
	subject glob
	actual  glob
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
			p.IdleWaivers = append(p.IdleWaivers, waiver.idle(findings, today))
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
	for _, i := range w.order {
		waiver := w.waivers[i]
		if waiver.expired(today) || !waiver.names(f) {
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
			p.IdleWaivers = append(p.IdleWaivers, IdleWaiver{*f.Waived, string(f.Key), true, []Lapse{{f.Key, f.Hosts}}})
			p.Findings[i].Waived = nil
		}
	}
}

// Dates written YYYY-MM-DD sort as text.
func (w Waived) expired(today string) bool { return w.Expires != "" && w.Expires < today }

// names reports whether the waiver is for a finding, on at least one of its hosts.
func (w waiver) names(f Finding) bool {
	return (w.key != "" && w.key == f.Key || w.rule == f.Rule && w.subject.matches(f.Subject)) &&
		w.actual.matches(f.Actual) && (len(w.hosts) == 0 || slices.ContainsFunc(f.Hosts, w.coversHost))
}

func (w waiver) idle(findings []Finding, today string) IdleWaiver {
	idle := IdleWaiver{Waived: w.Waived, Target: w.target(), Expired: w.expired(today)}
	for _, f := range findings {
		if f.Waived == nil && w.names(f) {
			hosts, _ := partition(f.Hosts, w.coversHost)
			idle.Lapsed = append(idle.Lapsed, Lapse{f.Key, hosts})
		}
	}
	return idle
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
