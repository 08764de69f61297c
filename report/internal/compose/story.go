package compose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// story is how a finding comes about on some hosts.
type story struct {
	hosts []string
	// subject is the package whose fate is told, if one is, and step the task that decides it.
	subject, step string
	chain         []string
	// sample is set where the chain is known of only one of the hosts.
	sample bool
}

// storyteller returns the stories of the findings of one cause, the commonest first.
type storyteller func(alike []plan.Finding) []story

// recordedStory is for where the plan is not at hand. A finding records the chain of one host.
func recordedStory(alike []plan.Finding) []story {
	told := byChainLength(alike)
	if len(told) == 0 {
		return nil
	}
	return []story{{hosts: findingHosts(alike), chain: told[0].Chain, sample: len(findingHosts(alike)) > 1}}
}

func byChainLength(alike []plan.Finding) []plan.Finding {
	told := only(alike, func(f plan.Finding) bool { return len(f.Chain) > 0 })
	slices.SortStableFunc(told, func(a, b plan.Finding) int { return len(a.Chain) - len(b.Chain) })
	return told
}

// stories gives each host its own chain, for the finding on it that has the shortest.
func (v *planView) stories(alike []plan.Finding) []story {
	var all []story
	seen := map[string]bool{}
	for _, f := range byChainLength(alike) {
		if len(f.Hosts) == 0 {
			return recordedStory(alike)
		}
		fresh := only(f.Hosts, func(host string) bool { return !seen[host] })
		for _, hosts := range groupBy(fresh, func(host string) *plan.Group { return v.groupOf[host] }) {
			s := v.storyOn(v.groupOf[hosts[0]], f)
			if len(s.chain) == 0 {
				s.chain = f.Chain
			}
			s.hosts = hosts
			all = append(all, s)
		}
		for _, host := range fresh {
			seen[host] = true
		}
	}
	all = each(groupBy(all, func(s story) string { return s.step + "\x00" + strings.Join(s.chain, "\x00") }), func(same []story) story {
		same[0].hosts = gather(same, func(s story) []string { return s.hosts })
		return same[0]
	})
	slices.SortStableFunc(all, func(a, b story) int { return len(b.hosts) - len(a.hosts) })
	return all
}

func (v *planView) storyOn(g *plan.Group, f plan.Finding) story {
	if g == nil {
		return story{}
	}
	if f.Rule == plan.TransactionFails {
		failed := g.FailedStep()
		if failed == nil {
			return story{}
		}
		// The first problem tells the story; the rest mostly follow from it.
		step := *failed
		step.Problems = step.Problems[:min(len(step.Problems), 1)]
		return story{chain: v.Failure(g, &step)}
	}
	// Why is asked of this group's steps and holds alone, as the rest of a fleet would cost time and add nothing.
	part := plan.Plan{Moves: v.Moves, Held: v.held[f.Subject], Groups: []plan.Group{*g}}
	part.Groups[0].Changes = nil
	part.Groups[0].Steps = only(g.Steps, func(s plan.Step) bool { return s.Outcome != plan.OutcomeError })
	explained, err := part.Why(f.Subject, "")
	if err != nil { // no step touches it
		return story{}
	}
	s := story{subject: f.Subject}
	for _, event := range explained[0].Events {
		s.step, s.chain = taskText(plan.Step{Task: event.Task, Source: event.Source}), event.Chain
	}
	s.chain = slices.Concat(s.chain, explained[0].Held)
	if v.Simulation != nil {
		s.step = ""
	}
	return s
}

// taskText names a step, and where the user wrote it.
func taskText(s plan.Step) string {
	if s.Source == nil {
		return s.Task
	}
	return s.Task + " (" + s.Source.String() + ")"
}

// blocks tells the story under the label "Why", with its hosts unless they go without saying.
func (s story) blocks(named bool) []outline.Block {
	chain := outline.List{Lines: outline.Lines(s.chain), Chain: true}
	var b blocks
	if named {
		b.field("Step", s.step)
		b.add(chain)
		return []outline.Block{outline.OnHosts{Label: "Why, on", Hosts: s.hosts, Blocks: b}}
	}
	if chain.Label = "Why"; s.sample {
		chain.Label = "Why, on one of them"
	}
	b.field("Step", s.step)
	if len(s.chain) == 1 {
		b.field(chain.Label, s.chain[0])
	} else {
		b.add(chain)
	}
	return b
}

// firstStory tells the commonest story, and how to get those of the other hosts.
func firstStory(stories []story, allHosts int) []outline.Block {
	if len(stories) == 0 {
		return nil
	}
	first := stories[0]
	b := first.blocks(len(first.hosts) < allHosts)
	if len(stories) > 1 {
		others := len(gather(stories[1:], func(s story) []string { return s.hosts }))
		b = append(b, outline.Note(fmt.Sprintf("It goes another way on %s: see %s.", outline.Count(others, "host"),
			cmp.Or(whyCommand(first.subject), "the whole report"))))
	}
	return b
}

func whyCommand(subject string) string {
	if subject == "" {
		return ""
	}
	return "updrift why PLAN.json " + quoted(subject)
}

func (v *planView) mainStory(alike []plan.Finding) []outline.Block {
	return firstStory(v.stories(alike), len(findingHosts(alike)))
}
