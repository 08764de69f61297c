package report_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// desk is a directory with the updrift binary, and a browser to open its reports in.
type desk struct {
	dir, updrift string
	browser      context.Context
}

func newDesk(t *testing.T) desk {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("needs chromium")
	}
	d := desk{dir: t.TempDir()}
	d.updrift = filepath.Join(d.dir, "updrift")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", d.updrift, "../cmd/updrift").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	// The defaults turn background networking off. No name resolves, either.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	d.browser, stop = chromedp.NewContext(allocator)
	t.Cleanup(stop)
	if err := chromedp.Do(d.browser); err != nil {
		t.Fatal(err)
	}
	return d
}

// run runs updrift in a directory of the desk. It must get as far as its report.
func (d desk) run(t *testing.T, dir, line string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), d.updrift, strings.Fields(line)...)
	cmd.Dir, cmd.Env = filepath.Join(d.dir, dir), append(os.Environ(), "UPDRIFT_CACHE_DIR="+filepath.Join(d.dir, "cache"))
	out, err := cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() < 3) {
		t.Fatalf("updrift %s: %v\n%s", line, err, out)
	}
	return string(out)
}

func (d desk) write(t *testing.T, name, text string) string {
	t.Helper()
	if err := os.WriteFile(filepath.Join(d.dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

// tab is an open report.
type tab struct {
	*testing.T
	ctx context.Context
}

// open fails the test if the page throws, or asks for anything but itself.
func (d desk) open(t *testing.T, name string, width int64) tab {
	t.Helper()
	ctx, stop := chromedp.NewContext(d.browser)
	t.Cleanup(stop)
	page, url := tab{t, ctx}, "file://"+filepath.Join(d.dir, name)
	page.do(chromedp.EmulateViewport(width, 900))
	page.check(chromedp.Listen(ctx, func(event any) {
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			t.Errorf("the page throws: %v", e.ExceptionDetails.Exception.Description)
		case *network.EventRequestWillBeSent:
			if e.Request.URL != url && !strings.HasPrefix(e.Request.URL, "data:") {
				t.Errorf("the page asks for %s", e.Request.URL)
			}
		}
	}))
	page.do(chromedp.Navigate(url))
	return page
}

func (p tab) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	p.check(chromedp.Do(p.ctx, steps...))
}

func result[T any](p tab, action chromedp.Action[T]) T {
	p.Helper()
	value, err := chromedp.Run(p.ctx, action)
	p.check(err)
	return value
}

// mapShown evaluates an expression of e for each element that matches and can be seen.
func mapShown[T any](p tab, selector, expression string) []T {
	p.Helper()
	quoted, _ := json.Marshal(selector)
	return result(p, chromedp.Evaluate[[]T](fmt.Sprintf(`Array.from(document.querySelectorAll(%s)).filter(e => e.checkVisibility()).map(e => %s)`, quoted, expression)))
}

// texts returns what each visible match says, on one line.
func (p tab) texts(selector string) []string {
	p.Helper()
	return mapShown[string](p, selector, `e.innerText.replace(/\s+/g, " ").trim()`)
}

func (p tab) text(selector string) string {
	p.Helper()
	return strings.Join(p.texts(selector), "\n")
}

// want compares what the matches say with a text of one line for each.
func (p tab) want(selector, want string) {
	p.Helper()
	if got := p.text(selector); got != want {
		p.Errorf("%s says\n%s\nand not\n%s", selector, got, want)
	}
}

func (p tab) wantIn(text string, parts ...string) {
	p.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.Errorf("no %q in:\n%.3000s", part, text)
		}
	}
}

// typeIn replaces the text of a filter, key by key.
func (p tab) typeIn(box, text string) {
	p.Helper()
	mapShown[bool](p, box, `(e.select(), true)`)
	p.do(chromedp.SendKeys(chromedp.CSS(box), "\b"+text))
}

// follow clicks the first match, and waits for the page to act on the new address.
func (p tab) follow(selector string) {
	p.Helper()
	result(p, chromedp.Evaluate[bool](`(window.arrived = new Promise(done => addEventListener("hashchange", () => done(true))), true)`))
	p.do(chromedp.Click(chromedp.CSS(selector)))
	result(p, chromedp.Evaluate[bool](`arrived`, chromedp.EvalAwaitPromise))
}

func (p tab) unfold() { mapShown[bool](p, "details", `e.open = true`) }

// cutOff returns the text of the matches that reach past the side of the window or of their table.
func (p tab) cutOff(selector string) string {
	p.Helper()
	return strings.Join(mapShown[string](p, selector, `e.getBoundingClientRect().right > Math.min(innerWidth, e.closest(".grid")?.getBoundingClientRect().right ?? innerWidth) + 1 ? e.innerText : ""`), "")
}

// printed returns the text of the page as a PDF, without its spaces and line ends.
func (p tab) printed() string {
	p.Helper()
	if _, err := exec.LookPath("pdftotext"); err != nil {
		p.Skip("needs pdftotext")
	}
	pdf := result(p, chromedp.PrintToPDF())
	p.keep("pdf", pdf)
	cmd := exec.CommandContext(p.Context(), "pdftotext", "-raw", "-", "-")
	cmd.Stdin = strings.NewReader(string(pdf))
	text, err := cmd.Output()
	p.check(err)
	return unspaced(string(text))
}

func unspaced(s string) string { return strings.Join(strings.Fields(s), "") }

// keep saves a picture for a person to look at, where go test is given -artifacts.
func (p tab) keep(extension string, data []byte) {
	p.check(os.WriteFile(filepath.Join(p.ArtifactDir(), "page."+extension), data, 0o600))
}
