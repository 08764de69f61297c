package main

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/fixtures"
	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

var (
	rounds = flag.Int("rounds", 6, "scales how many random cases the tests of syncs and of damage try on each example")
	seed   = flag.Uint64("seed", 1, "seeds those cases")
)

// mirror holds the builds of each repository, by id.
type mirror map[string][]index.Header

func readMirror(t *testing.T, dir string) mirror {
	m := mirror{}
	for _, path := range glob(t, filepath.Join(dir, "*")) {
		for p := range must(repotest.Open("", path)).Index().All() {
			m[filepath.Base(path)] = append(m[filepath.Base(path)], p.Header())
		}
	}
	return m
}

func (m mirror) clone() mirror {
	c := mirror{}
	for id, headers := range m {
		c[id] = slices.Clone(headers)
	}
	return c
}

func (m mirror) write(t *testing.T) {
	for id, headers := range m {
		repotest.Write(t, filepath.Join("repos", id), headers)
	}
}

func needing(h index.Header, r index.Relation, name string) index.Header {
	h.Relations[r] = append(slices.Clone(h.Relations[r]), index.Capability{Name: name})
	return h
}

// sync makes one random change, and says which.
func (m mirror) sync(rng *rand.Rand) string {
	ids := slices.Sorted(maps.Keys(m))
	id := ids[rng.IntN(len(ids))]
	builds := m[id]
	i := rng.IntN(len(builds))
	h := builds[i]
	publish := func(h index.Header) {
		if !slices.ContainsFunc(m[id], func(other index.Header) bool { return other.NEVRA == h.NEVRA }) {
			m[id] = append(m[id], h)
		}
	}
	next := h.NEVRA.EVR
	if rng.IntN(2) == 0 {
		next.Version += fmt.Sprint(".", rng.IntN(3))
	} else {
		next.Release += fmt.Sprint(".", rng.IntN(3))
	}
	rebuilt := func(h index.Header) index.Header {
		return h.Rebuilt(index.NEVRA{Name: h.NEVRA.Name, EVR: next, Arch: h.NEVRA.Arch})
	}
	kind := []string{"arrives", "arrives with its siblings", "arrives broken", "is obsoleted", "leaves", "is rebuilt", "is rebuilt broken", "is reordered"}[rng.IntN(8)]
	switch kind {
	case "arrives":
		publish(rebuilt(h))
	case "arrives with its siblings":
		for _, sibling := range builds {
			if sibling.NEVRA.EVR == h.NEVRA.EVR {
				publish(rebuilt(sibling))
			}
		}
	case "arrives broken":
		publish(needing(rebuilt(h), index.Requires, "not-synced"))
	case "is obsoleted":
		heir := needing(h, index.Obsoletes, h.NEVRA.Name)
		heir.NEVRA.Name += "-ng"
		publish(heir)
	case "leaves":
		if len(builds) > 1 {
			m[id] = slices.Delete(builds, i, i+1)
		}
	case "is rebuilt":
		builds[i].Size++
	case "is rebuilt broken":
		builds[i] = needing(h, index.Requires, "not-synced")
	default:
		rng.Shuffle(len(builds), func(a, b int) { builds[a], builds[b] = builds[b], builds[a] })
	}
	return fmt.Sprintf("%s in %s %s (%s)", h.NEVRA, id, kind, next)
}

// undo puts some builds back as they were in another mirror.
func (m mirror) undo(builds []plan.Package, to mirror) {
	named := func(h index.Header) bool { return slices.Contains(builds, plan.Package(h.NEVRA.String())) }
	for id := range m {
		m[id] = slices.DeleteFunc(m[id], named)
		for _, h := range to[id] {
			if named(h) {
				m[id] = append(m[id], h)
			}
		}
	}
}

// outcomeOf writes a plan's findings, and where each host ends, without the help of a diff.
func outcomeOf(p *plan.Plan) string {
	var lines []string
	for _, f := range p.Findings {
		for _, host := range append([]string{""}, f.Hosts...) {
			lines = append(lines, fmt.Sprint(host, " ", f.Key, " ", f.Actual))
		}
	}
	for _, g := range p.Groups {
		for _, host := range g.Hosts {
			lines = append(lines, fmt.Sprint(host, " ", g.Status))
			for _, c := range g.Changes {
				lines = append(lines, fmt.Sprint(host, " ", c.From.Name(), " ", c.To))
			}
		}
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "\n")
}

// savePlan plans without fixes, and returns nil if no plan can be made.
func savePlan(t *testing.T, args []string, file string) (*plan.Plan, status) {
	var out bytes.Buffer
	code := run(t.Context(), slices.Concat([]string{"updrift", "plan", "--no-fixes", "--no-cache", "-o", file}, args), &out, &out)
	if code == statusError || code == statusUsage {
		return nil, code
	}
	return must(readPlan(file)), code
}

func statusOf(t *testing.T, line string) (status, string) {
	var out bytes.Buffer
	return run(t.Context(), append([]string{"updrift"}, strings.Fields(line)...), &out, &out), out.String()
}

// Whenever a sync changes the outcome, undoing the causes alone restores it. Whenever it does not, the gate is as it was.
func TestRandomSyncs(t *testing.T) {
	assumed := fixtures.Examples()[0]
	assumed.Args = []string{"-i", "inventory.ini", "--snapshot", "repos", "--assume-installed", "3.9.83"}
	changed, tried := 0, 0
	for n, e := range append(quickExamples(), assumed) {
		t.Run(e.Name, func(t *testing.T) {
			enterExample(t, e.Name)
			approved := readMirror(t, "repos")
			approved.write(t)
			old, _ := savePlan(t, e.Args, "old.json")
			standing, _ := statusOf(t, "diff old.json old.json") // 4 for an example that stops
			for round := range *rounds {
				rng, today := rand.New(rand.NewPCG(uint64(n*1000+round), *seed)), approved.clone()
				var story []string
				for range 1 + rng.IntN(3) {
					story = append(story, today.sync(rng))
				}
				today.write(t)
				p, _ := savePlan(t, e.Args, "new.json")
				code, out := statusOf(t, "diff old.json new.json -o - -o diff.json")
				d := readJSON[plan.Diff](t, "diff.json")
				if tried++; outcomeOf(p) == outcomeOf(old) {
					if code != standing || len(d.Causes) > 0 {
						t.Errorf("round %d: the outcome is the same after %q, and diff exits %d:\n%s", round, story, code, out)
					}
					continue
				}
				changed++
				today.undo(d.Causes, approved)
				today.write(t)
				if undone, _ := savePlan(t, e.Args, "undone.json"); outcomeOf(undone) != outcomeOf(old) {
					_, left := statusOf(t, "diff old.json undone.json")
					t.Errorf("round %d: after %q, undoing %s leaves:\n%s", round, story, d.Causes, left)
				}
			}
		})
	}
	if t.Logf("%d of %d syncs changed the outcome", changed, tried); changed == 0 || changed == tried {
		t.Error("the syncs do not try both halves of the property")
	}
}
