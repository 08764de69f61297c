package report_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report"
)

// patchedFleet is a full update of hosts that all differ: each gets some 280 of 400 packages,
// from one of two older builds.
func patchedFleet(hosts int) *plan.Plan {
	p := &plan.Plan{FormatVersion: plan.FormatVersion, Kind: plan.KindRecipe, Verdict: plan.Clean}
	const packages, common = 400, 150
	for i := range 2 * packages {
		name := fmt.Sprintf("package-number-%d", i/2)
		p.Moves = append(p.Moves, plan.Move{Change: plan.Change{Action: plan.Update, From: build(name, fmt.Sprint("1.", i%2)), To: build(name, "2.0")}})
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i, host := range hostNames("web%d.datacentre-west.example.com", 1, hosts) {
		step := plan.Step{Task: "patch", Command: []string{"upgrade"}, Outcome: plan.OutcomeChanges}
		for n := range packages {
			if n < common {
				step.Moves = append(step.Moves, plan.MoveID(2*n))
			} else if roll := random.IntN(4); roll < 2 {
				step.Moves = append(step.Moves, plan.MoveID(2*n+roll))
			}
		}
		p.Groups = append(p.Groups, plan.Group{
			ID: plan.GroupID(i + 1), Hosts: []string{host}, Manager: "dnf", Status: plan.StatusCompletes,
			Steps: []plan.Step{step}, Changes: p.ChangesOf(step.Moves),
		})
	}
	return p
}

func TestFleetIsToldOnce(t *testing.T) {
	p := patchedFleet(2000)
	screen := planReport(p)(t, report.Table)
	want := regexp.MustCompile(`^CLEAN: .*\n.*\n\nChanges: 400 packages updated, on 2000 hosts\.\n(?s:.*)Hosts differ: 150 of 400 changes reach every host`)
	if !want.MatchString(screen) || strings.Count(screen, "\n") > 50 {
		t.Errorf("the screen does not lead with counts, or is too long:\n%s", screen)
	}
	page := planReport(p)(t, report.HTML)
	if n := strings.Count(page, ">package-number-7<"); len(page) > 5e6 || n != 1 {
		t.Errorf("the page has %d bytes, and shows one change %d times", len(page), n)
	}
	if page := planReport(fleetPlan())(t, report.HTML); len(page) > 5e6 {
		t.Errorf("with a finding for each host, the page has %d bytes", len(page))
	}
}

func BenchmarkDifferingFleet(b *testing.B) {
	for _, hosts := range []int{200, 2000} {
		p := patchedFleet(hosts)
		for _, f := range report.Formats() {
			b.Run(fmt.Sprint(f, "/", hosts), func(b *testing.B) {
				for b.Loop() {
					if err := report.Plan(io.Discard, p, f, report.Options{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
