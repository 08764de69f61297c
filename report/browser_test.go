package report_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report"
)

var picture = flag.Bool("picture", false, "rewrite docs/report.png")

const (
	wide, phone = 1200, 390
	pinned      = "pinned-upgrade/plan.html"
)

// TestInABrowser uses the reports of the bundled examples as a reader would.
func TestInABrowser(t *testing.T) {
	d := newDesk(t)
	for example, more := range map[string]string{"pinned-upgrade": "", "locked-upgrade": "", "floating-tag": "", "incomplete-repo": " --recipe recipe.yml"} {
		d.run(t, ".", "example "+example)
		d.run(t, example, "plan -i inventory.ini --hosts hosts --snapshot repos -o plan.json -o plan.html"+more)
	}
	d.run(t, "pinned-upgrade", "verify plan.json --hosts hosts -o verify.html")
	if *picture {
		page := d.open(t, pinned, wide)
		page.do(chromedp.EmulateViewport(wide, 1100))
		page.check(os.WriteFile("../docs/report.png", result(page, chromedp.CaptureScreenshot()), 0o600))
	}
	for _, test := range []struct {
		name string
		run  func(*testing.T, desk)
	}{
		{"why", whyIsTheHostsOwn}, {"phone", fitsAPhone}, {"print", printsEveryHost}, {"host filter", filtersByHost},
		{"package filter", errorOutlastsThePackageFilter}, {"steps", hostLeadsToItsSteps}, {"fix", fixCanBeTaken},
		{"summary", summaryAgreesWithTheCards}, {"diff", diffMarksALostLock}, {"fleet", servesAFleet}, {"hostile", hostileNamesStayNames},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, d) })
	}
}

func whyIsTheHostsOwn(t *testing.T, d desk) {
	page := d.open(t, pinned, wide)
	for _, host := range []string{"node1.example.com", "master2.example.com"} {
		var why struct{ Explanations []plan.Explanation }
		page.check(json.Unmarshal([]byte(d.run(t, "pinned-upgrade", "why plan.json atomic-openshift --format json --host "+host)), &why))
		page.typeIn("#host", host)
		page.want(".card.bad .chain li", strings.Join(why.Explanations[0].Events[0].Chain, "\n"))
	}
}

func fitsAPhone(t *testing.T, d desk) {
	for _, name := range []string{"pinned-upgrade/verify.html", "floating-tag/plan.html", pinned} {
		page := d.open(t, name, phone)
		page.unfold()
		if cut := page.cutOff("input, h1, code, pre, td, .badge, .hosts a"); cut != "" {
			t.Errorf("%s cuts off %q", name, cut)
		}
		if name == pinned {
			page.wantIn(page.text(".lead"), "Predicted on 5 hosts", "3.10.148", "3.10.149 DRIFT")
			page.keep("png", result(page, chromedp.FullScreenshot(100)))
		}
	}
}

func printsEveryHost(t *testing.T, d desk) {
	long := driftingPlan()
	for i := range long.Groups[1].Hosts { // which the findings share
		long.Groups[1].Hosts[i] = fmt.Sprintf("%s%d.example.com", strings.Repeat("w", 47), i)
	}
	long.Groups[1].Hosts = append(long.Groups[1].Hosts, hostNames("spare%d.example.com", 1, 20)...)
	check := plan.NewVerification(long, plan.VerifyAfter, allHosts(long), []plan.Difference{
		{Hosts: allHosts(long), Subject: strings.Repeat("k", 60), Expected: "1-1.noarch", Actual: "2-1.noarch", Message: "It differs."},
	})
	for name, render := range map[string]document{"long-plan.html": planReport(long), "long-verify.html": verificationReport(check)} {
		page := d.open(t, d.write(t, name, render(t, report.HTML)), wide)
		page.wantIn(page.printed(), allHosts(long)...)
	}
	page := d.open(t, pinned, wide)
	page.typeIn("#host", "node*")
	text := page.printed()
	page.wantIn(text, unspaced("Filtered to the 3 hosts that match “node*”"), "node3.example.com", "DRIFT.update")
	if strings.Contains(text, "Predictedon3hosts") {
		t.Error("the print ignores the filter")
	}
}

func filtersByHost(t *testing.T, d desk) {
	p := driftingPlan()
	p.Groups[0].Hosts[0], p.Groups[0].Hosts[1] = "infranode1.example.com", "node10.example.com"
	for _, name := range []string{pinned, "pinned-upgrade/verify.html", d.write(t, "similar.html", planReport(p)(t, report.HTML))} {
		page := d.open(t, name, wide)
		page.unfold()
		place := func() []string { return mapShown[string](page, "#host", `JSON.stringify(e.getBoundingClientRect())`) }
		before, whole := place(), page.text("main")
		page.typeIn("#host", "NODE1")
		if names := slices.Compact(page.texts(".hosts")); !slices.Equal(names, []string{"node1.example.com"}) {
			t.Errorf("%s shows the hosts %q", name, names)
		}
		for _, count := range page.texts(".count") {
			if !strings.HasPrefix(count, "1 ") {
				t.Errorf("%s still counts %q", name, count)
			}
		}
		if !slices.Equal(before, place()) {
			t.Errorf("%s: the box jumps", name)
		}
		if name == pinned {
			page.want(".per-host h2", fmt.Sprintf("Steps 1 of %d step lists", result(page, chromedp.Evaluate[int](`document.querySelectorAll(".per-host .card").length`))))
			if strings.Contains(page.text(".matrix"), "atomic-openshift-master") {
				t.Error("the table keeps a package that the host lacks")
			}
			for _, command := range page.texts("[id^=fix-] pre") {
				if strings.Contains(command, "remove atomic-openshift-master") {
					t.Errorf("a command for the masters stays: %s", command)
				}
			}
			page.keep("png", result(page, chromedp.FullScreenshot(100)))
		}
		page.typeIn("#host", "node")
		page.wantIn(page.text("#filtered"), "No such host: node.")
		page.do(chromedp.Click(chromedp.CSS("#filtered button")))
		page.want("main", whole)
	}
}

func errorOutlastsThePackageFilter(t *testing.T, d desk) {
	page := d.open(t, "incomplete-repo/plan.html", wide)
	page.typeIn("#package", "kubernetes-cni")
	page.wantIn(page.text(".card.bad h3"), "ERROR transaction-fails")

	page = d.open(t, pinned, wide)
	page.typeIn("#package", "clients")
	page.want(".matrix .row th", "atomic-openshift-clients")
}

func hostLeadsToItsSteps(t *testing.T, d desk) {
	page := d.open(t, pinned, wide)
	page.follow(`.lead a[href="#host=node1.example.com"]`)
	page.want(".per-host .hosts", "node1.example.com")
	page.want(".per-host .row.bad th", "install new node packages")
	if top := mapShown[float64](page, ".per-host", `e.getBoundingClientRect().top`)[0]; top < 0 || top > 400 {
		t.Errorf("the steps are %.0f px down the window", top)
	}
	page.keep("png", result(page, chromedp.CaptureScreenshot()))
}

func fixCanBeTaken(t *testing.T, d desk) {
	p := driftingPlan()
	commands := []string{longCommand, "cat >>list <<'EOF'\n<a>\nEOF"}
	p.Fixes[0].Actions[0].Commands = commands
	page := d.open(t, d.write(t, "fix.html", planReport(p)(t, report.HTML)), wide)
	result(page, chromedp.Evaluate[bool](`(window.copied = [], navigator.clipboard.writeText = async text => { copied.push(text) }, true)`))
	for _, button := range []string{".command:nth-child(1) button", ".command:nth-child(2) button", ".listing > button"} {
		page.do(chromedp.Click(chromedp.CSS("#fix-1 " + button)))
	}
	if got, want := result(page, chromedp.Evaluate[[]string](`copied`)), append(commands, strings.Join(commands, "\n")); !slices.Equal(got, want) {
		t.Errorf("copied %q", got)
	}
	page.want(`.lead a[href="#fix-2"]`, "Fix 2")
	page.follow(`.lead a[href="#fix-2"]`)
	page.wantIn(page.text(":target h3"), "FIX 2, DURABLE")
}

func summaryAgreesWithTheCards(t *testing.T, d desk) {
	page := d.open(t, pinned, wide)
	page.wantIn(page.text(".tally"), fmt.Sprintf(", %d errors", len(page.texts(".card.bad h3"))))

	page = d.open(t, "floating-tag/plan.html", wide)
	page.wantIn(page.text(".summary.caution h1"), fmt.Sprintf("CLEAN with %d warning", len(page.texts(".card.caution h3"))))
	if tops := mapShown[float64](page, `.lead a[href^="#finding-"]`, `e.getBoundingClientRect().top`); len(tops) == 0 || tops[0] > 500 {
		t.Errorf("the first warning is at %v", tops)
	}
	page.keep("png", result(page, chromedp.FullScreenshot(100)))
}

func diffMarksALostLock(t *testing.T, d desk) {
	d.write(t, "locked-upgrade/hosts/node1.example.com/etc/yum/pluginconf.d/versionlock.list", "")
	d.run(t, "locked-upgrade", "plan -i inventory.ini --hosts hosts --snapshot repos -o unlocked.json")
	d.run(t, "locked-upgrade", "diff plan.json unlocked.json -o diff.html")
	page := d.open(t, "locked-upgrade/diff.html", wide)
	page.keep("png", result(page, chromedp.FullScreenshot(100)))
	if tally := page.text(".tally"); !strings.HasPrefix(tally, "1 of 3 hosts affected") || strings.Count(tally, "host") != 1 {
		t.Errorf("the tally is %q", tally)
	}
	page.wantIn(page.text(".lead"), "Version lock LOST", "0:atomic-openshift-sdn-ovs-3.10.148")
	page.unfold()
	if strings.Contains(page.text("main"), "(the run)") {
		t.Error("the run is listed as a package")
	}
}

func servesAFleet(t *testing.T, d desk) {
	p := patchedFleet(500)
	page := d.open(t, d.write(t, "fleet.html", planReport(p)(t, report.HTML)), wide)
	page.keep("png", result(page, chromedp.CaptureScreenshot()))
	g := p.Groups[41]
	page.typeIn("#host", "web42")
	var want []string
	for _, c := range g.Changes {
		want = append(want, fmt.Sprintf("%s update %s %s", c.Name(), c.From.Version(), c.To.Version()))
	}
	if got := page.texts(".row"); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("%s has %d changes, and the page shows %d: %.3q", g.Hosts[0], len(want), len(got), got)
	}
	page.wantIn(page.text("h2"), fmt.Sprintf("Changes %d of ", len(want)))
}

func hostileNamesStayNames(t *testing.T, d desk) {
	p := driftingPlan()
	name := "</script><script>document.body.remove()</script>%+(["
	p.Groups[0].Hosts[0] = name
	page := d.open(t, d.write(t, "hostile.html", planReport(p)(t, report.HTML)), wide)
	page.follow(".lead .hosts a")
	page.want(".per-host .hosts", name)
}
