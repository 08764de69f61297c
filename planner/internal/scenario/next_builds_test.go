package scenario

import (
	"slices"
	"testing"

	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/repo/index"
)

func TestNextBuilds(t *testing.T) {
	var headers []index.Header
	for _, version := range []string{"1.19.2", "1.19.16", "1.20.4", "2.0.1"} {
		for _, name := range []string{"app", "sibling"} {
			n := index.NEVRA{Name: name, EVR: index.EVR{Epoch: "0", Version: version, Release: "1"}, Arch: "x86_64"}
			headers = append(headers, index.Header{NEVRA: n, SourceRPM: "app-" + version + "-1.src.rpm"})
		}
	}
	idx := index.NewIndex(headers)
	for pin, want := range map[string]string{"1.19.2": "1.19.17", "1.19.2-1": "1.19.17", "1.19": "1.21.0", "1": "3.0.0", "1.19*": "1.19.17", "3": ""} {
		var got []string
		for _, r := range nextBuilds(slices.Values([]*index.Index{idx}), goal.NewSet(goal.Pin{Packages: []string{"app"}, Version: pin})) {
			for p := range r.Index().All() {
				got = append(got, p.Name()+"-"+p.EVR().Version)
			}
		}
		if want == "" && got != nil || want != "" && !slices.Equal(sortedSet(got), []string{"app-" + want, "sibling-" + want}) {
			t.Errorf("for the pin %s: %q, want %s", pin, got, want)
		}
	}
}
