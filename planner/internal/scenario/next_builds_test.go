package scenario

import (
	"slices"
	"testing"

	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/lists"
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
	r := index.NewRepository("a", headers).With(index.Extras{Modules: index.Modules{Builds: []index.ModuleBuild{
		{Name: "app", Stream: "1.19", Artifacts: []index.NEVRA{headers[0].NEVRA, headers[2].NEVRA}},
	}}})
	for _, c := range []struct {
		pin  string
		leap Leap
		want string
	}{
		{"1.19.2", nextInSeries, "1.19.17-1"}, {"1.19.2-1", nextInSeries, "1.19.17-1"}, {"1.19", nextInSeries, "1.21.0-1"},
		{"1", nextInSeries, "3.0.0-1"}, {"1.19*", nextInSeries, "1.19.17-1"}, {"3", nextInSeries, ""},
		{"1.19.2", NextRelease, "1.19.2-2"}, {"1.19", NextRelease, "1.19.16-2"}, {"1.19", NextPatch, "1.19.17-1"},
		{"1.19.2", NextMinor, "1.21.0-1"}, {"1.19.2", NextMajor, "3.0.0-1"},
	} {
		published, err := nextBuilds(slices.Values([]*index.Repository{r}), goal.NewSet(goal.Pin{Packages: []string{"app"}, Version: c.pin}), c.leap)
		if err != nil || (len(published) == 0) != (c.want == "") {
			t.Fatalf("%+v: %v, %v", c, published, err)
		}
		for _, later := range published {
			var got []string
			for p := range later.Index().All() {
				got = append(got, p.Name()+"-"+p.EVR().String())
			}
			if !slices.Equal(lists.Set(got), []string{"app-" + c.want, "sibling-" + c.want}) {
				t.Errorf("%+v: %q", c, got)
			}
			modules, _ := later.Modules()
			app := later.Index().Named("app")[0].NEVRA()
			if inStream := len(modules.Builds) == 1 && slices.Contains(modules.Builds[0].Artifacts, app); inStream != (c.pin != "1") {
				t.Errorf("%+v: the streams are %+v", c, modules)
			}
		}
	}
}
