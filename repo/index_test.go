package repo_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/updrift/updrift/repo/index"
)

func TestIndexLookups(t *testing.T) {
	x := index.NewIndex(append(sampleHeaders(), headerOf("bare-1-1.noarch")))
	app := x.At(0)
	wantList(t, x.Named("lib"), "lib-0:2-1.x86_64", "lib-0:1-1.i686")
	wantList(t, x.Providing("bare"), "bare-0:1-1.noarch")
	wantList(t, x.Owning("/usr/share/both"), app.String(), "lib-0:2-1.x86_64")
	wantList(t, x.Obsoleters(), app.String())
	wantList(t, x.Providing("rival"))
	wantList(t, app.RequiresNamed("lib"), "lib >= 1", "lib < 3")
	wantList(t, app.ProvidesNamed("app"), "app = 2:1.0-1")
	if got := fmt.Sprint(slices.Sorted(x.Names()), len(slices.Collect(x.ProvideNames()))); got != "[app bare lib] 6" {
		t.Errorf("names: %s", got)
	}
	if need := capabilityOf("lib >= 2"); !x.At(1).Gives(need) || x.At(2).Gives(need) || app.Gives(need) {
		t.Error("only lib-2 gives", need)
	}
	if !app.Owns("/usr/bin/app") || x.At(1).Owns("/usr/bin/app") {
		t.Error("only app owns /usr/bin/app")
	}
	if none := (index.Package{}); !none.IsZero() || none.Header().NEVRA.Name != "" || none.Gives(capabilityOf("app")) {
		t.Error("the zero package is something")
	}
}

func TestSetAgreesWithASearch(t *testing.T) {
	name := rapid.SampledFrom([]string{"a", "b", "c", "d"})
	header := rapid.Custom(func(t *rapid.T) index.Header {
		facts := rapid.SliceOfN(rapid.StringMatching(`(provides|requires|file) [a-d]`), 0, 5).Draw(t, "facts")
		return headerOf(fmt.Sprintf("%s-%d-1.noarch", name.Draw(t, "name"), rapid.IntRange(8, 11).Draw(t, "version")), facts...)
	})
	checkProperty(t, func(t *rapid.T) {
		var all []index.Package
		for range 2 {
			all = slices.AppendSeq(all, index.NewIndex(rapid.SliceOfN(header, 1, 12).Draw(t, "index")).All())
		}
		some := rapid.SliceOf(rapid.SampledFrom(all))
		start, add, remove := some.Draw(t, "start"), some.Draw(t, "add"), some.Draw(t, "remove")
		set, want := index.NewSet(start).With(add, remove), name.Draw(t, "wanted")
		named := func(c index.Capability) bool { return c.Name == want }
		for _, c := range []struct {
			got  []index.Package
			test func(index.Package) bool
		}{
			{set.Packages(), func(index.Package) bool { return true }},
			{set.Named(want), func(p index.Package) bool { return p.Name() == want }},
			{set.Providing(want), func(p index.Package) bool { return slices.ContainsFunc(p.Provides(), named) }},
			{set.Requiring(want), func(p index.Package) bool { return slices.ContainsFunc(p.Requires(), named) }},
			{set.Owning(want), func(p index.Package) bool { return slices.Contains(p.Files(), want) }},
		} {
			rest := len(c.got)
			for _, p := range all {
				member := slices.Contains(add, p) || slices.Contains(start, p) && !slices.Contains(remove, p)
				if set.Has(p) != member || slices.Contains(c.got, p) != (member && c.test(p)) {
					t.Fatalf("wrong about %s in %v", p, c.got)
				}
				if member && c.test(p) {
					rest--
				}
			}
			if rest != 0 || !slices.IsSortedFunc(c.got, func(a, b index.Package) int {
				return 2*index.CompareVersions(a.Name(), b.Name()) + a.EVR().Compare(b.EVR())
			}) {
				t.Fatalf("%v repeats a package or is out of order", c.got)
			}
		}
	})
}
