package fixes

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/checks"
	"github.com/updrift/updrift/planner/internal/lists"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/plan"
)

// smallFleet is the most cohorts on which every candidate is tried.
const smallFleet = 12

// sample is the hosts on which candidates are screened. In a large fleet hosts
// nearly all differ, but few of the differences bear on an error, so one host
// stands for all that have the same settings, steps and findings.
type sample struct {
	base *trial
	// members holds, by host, all that it stands for. It is nil if no host is left out.
	members map[string][]string
	dropped map[string]bool
}

// newSample picks hosts from a judged fleet. Marks tell apart further hosts.
func newSample(ctx context.Context, whole *trial, marks map[string]string) (*sample, error) {
	cohorts := whole.Known()
	if len(cohorts) <= smallFleet {
		return &sample{base: whole}, nil
	}
	m := &sample{members: map[string][]string{}, dropped: map[string]bool{}}
	s := whole.scenario
	s.Starts = replay.Starts{}
	first, findings := map[string]string{}, findingsByHost(whole.Findings)
	for _, c := range cohorts {
		likeness := likenessOf(c, whole.Findings, findings[c.Name])
		for _, host := range c.Names {
			key := likeness + marks[host]
			if _, known := first[key]; !known {
				first[key], s.Starts[host] = host, whole.scenario.Starts[host]
			}
			m.members[first[key]], m.dropped[host] = append(m.members[first[key]], host), first[key] != host
		}
	}
	j, err := m.judge(ctx, s)
	if err != nil {
		return nil, err
	}
	// A procedure may make one host's fate hang on another's.
	if m.base = (&trial{scenario: s, Judgement: j}); worse(j, whole.Judgement) || gains(m.own(whole.Findings), j.Findings) {
		return &sample{base: whole}, nil
	}
	return m, nil
}

// findingsByHost returns, for each host, the indexes of its errors and doubts.
func findingsByHost(findings []plan.Finding) map[string][]int {
	byHost := map[string][]int{}
	for i, f := range findings {
		if f.Rule.Verdict() != plan.Clean {
			for _, host := range f.Hosts {
				byHost[host] = append(byHost[host], i)
			}
		}
	}
	return byHost
}

// likenessOf is the same for cohorts that the same actions should cure.
func likenessOf(c *replay.Cohort, findings []plan.Finding, own []int) string {
	var b strings.Builder
	start, dialect := c.Moment().Start(), c.Moment().Start().Manager.Dialect()
	fmt.Fprintf(&b, "%s %s %t %p %v %v\n", dialect.Name, c.Status(), c.Covered, c.Pins, start.Config, start.Modules.States)
	if c.Detail != nil {
		b.WriteString(c.Detail.Key())
	}
	for _, r := range start.Repos {
		fmt.Fprintf(&b, "%s %p %v %t %d %v\n", r.ID, r.Content, r.At, r.Enabled, r.Priority, r.Exclude)
	}
	for _, step := range c.Moment().Steps() {
		fmt.Fprintln(&b, step.Task.ID, step.Args())
	}
	names := []string{dialect.Versionlock.Package, dialect.Priorities.Package}
	for _, i := range own {
		f := findings[i]
		fmt.Fprintln(&b, checks.IdentityOf(f))
		names = append(append(names, f.Subject, f.Ground.Package.Name(), f.Ground.Other.Name()), f.Culprits...)
	}
	for _, name := range lists.Set(names) {
		fmt.Fprint(&b, start.Installed.Named(name))
	}
	return b.String()
}

// judge plans for the sample, and passes over what is said of the hosts left out.
func (m *sample) judge(ctx context.Context, s scenario.Scenario) (checks.Judgement, error) {
	j, err := s.Judge(ctx)
	if m.members != nil {
		j.Findings, j.Excused = m.own(j.Findings), m.own(j.Excused)
		j.Verdict = plan.VerdictOf(j.Findings)
	}
	return j, err
}

func (m *sample) own(findings []plan.Finding) []plan.Finding {
	var kept []plan.Finding
	for _, f := range findings {
		general := len(f.Hosts) == 0
		if f.Hosts = lists.Filter(f.Hosts, func(host string) bool { return !m.dropped[host] }); general || len(f.Hosts) > 0 {
			kept = append(kept, f)
		}
	}
	return kept
}

// widen returns actions for all the hosts that theirs stand for.
func (m *sample) widen(actions []action) []action {
	return lists.Map(actions, func(a action) action {
		hosts := slices.Clone(a.hosts)
		for _, host := range a.hosts {
			hosts = append(hosts, m.members[host]...)
		}
		return action{a.change, lists.Set(hosts)}
	})
}
