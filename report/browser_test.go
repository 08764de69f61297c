package report_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/updrift/updrift/report"
)

// driver frames the report, uses it as a reader would, and prints what it sees.
const driver = `<!DOCTYPE html><iframe src="report.html" width="1000" height="800"></iframe><script>
onload = () => {
  const win = frames[0], doc = win.document;
  const shown = selector => Array.from(doc.querySelectorAll(selector)).filter(e => e.checkVisibility()).length;
  const count = () => [shown(".matrix tbody tr"), shown(".matrix th[data-hosts]"), shown(".matrix td.bad"), shown(".item")];
  const type = (id, text) => { const e = doc.getElementById(id); e.value = text; e.dispatchEvent(new Event("input")); };
  const seen = {all: count(), styled: win.getComputedStyle(doc.querySelector("h1")).display === "flex", scripts: doc.scripts.length};
  seen.overflows = doc.documentElement.scrollWidth > doc.documentElement.clientWidth;
  type("host", "MASTER2 "); seen.host = count(); seen.announced = shown("#filtered") === 1;
  type("host", ""); type("package", "clients"); seen.package = count();
  type("package", ""); seen.cleared = count();
  win.dispatchEvent(new Event("beforeprint")); seen.folded = shown("details.fold:not([open])");
  document.body.textContent = "SEEN" + JSON.stringify(seen);
};
</script>`

// seen counts, for each filter, the matrix's rows, columns and drifting cells, and the open items.
type seen struct {
	All, Host, Package, Cleared  [4]int
	Styled, Overflows, Announced bool
	Scripts, Folded              int
}

func TestHTMLInABrowser(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("needs chromium")
	}
	p := driftingPlan()
	p.Groups[0].Pinned[0].Before = build("atomic-openshift", "3.9.78")
	p.Groups[1].Hosts[0] = "</script><script>document.body.remove()</script>"
	dir := t.TempDir()
	for name, page := range map[string]string{"driver.html": driver, "report.html": planReport(p)(t, report.HTML)} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(page), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + filepath.Join(dir, "profile"),
		"--allow-file-access-from-files", "--dump-dom", "file://" + filepath.Join(dir, "driver.html"),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, chromium, args...).Output()
	result := regexp.MustCompile(`SEEN({.*})`).FindSubmatch(dom)
	if err != nil || result == nil {
		t.Fatalf("chromium: %v\n%s", err, dom)
	}
	var got seen
	if err := json.Unmarshal(result[1], &got); err != nil {
		t.Fatal(err)
	}
	want := seen{
		All: [4]int{5, 2, 8, 5}, Host: [4]int{5, 1, 4, 4}, Package: [4]int{1, 2, 2, 3}, Cleared: [4]int{5, 2, 8, 5},
		Styled: true, Announced: true, Scripts: 1,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}
