package report_test

import (
	"encoding/json"
	"encoding/xml"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	gmhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report"
)

// attacks maps text that is markup somewhere to how it must read.
func attacks() map[string]string {
	m := map[string]string{
		"a\nb\r\n# c":         `a\nb\r\n# c`,
		"\x1b[31m\u009b\x00x": `\x1b[31m\u009b\x00x`,
		"a\u202eb\u2028c":     `a\u202eb\u2028c`,
	}
	for _, s := range []string{
		"<script>alert(1)</script>", `"'><img src=x>`, "</details>", "]]>&amp;", "a|b", `a\|b\`, "*a* _b_ **c**", "-a- +b+ ^c^ ~~d~~",
		"`a` ```", "[a](b) ![c](d)", "{code}a{code}", "{noformat}", "[code]<b>[/code]", "!a.png! ??b??", "(x) :D ;)",
		"http://a.example", "www.a.example", "@all a@b.example", "# a", "h1. a", "- a", "1. a", "/merge", "---", "{{.}} $a$",
	} {
		m[s] = s
	}
	return m
}

const hostile = "<script>|*{code}[code]]]>\"'\n\x1b[31m\u009b\x7f\u202e\U000e0001: null"

// planted puts text in front of every string that comes from a user's files.
func planted[D any](d *D, text string) *D {
	data, _ := json.Marshal(d) // a copy that shares no slice
	var clone D
	if err := json.Unmarshal(data, &clone); err != nil {
		panic(err)
	}
	plant(reflect.ValueOf(&clone), text)
	return &clone
}

func plant(v reflect.Value, text string) {
	switch v.Kind() {
	case reflect.Pointer:
		plant(v.Elem(), text)
	case reflect.Slice:
		for i := range v.Len() {
			plant(v.Index(i), text)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.Name != "FormatVersion" && field.Name != "Checksum" {
				plant(value, text)
			}
		}
	case reflect.String:
		if name := v.Type().Name(); v.String() != "" && (name == "string" || name == "Key" || name == "Package") {
			v.SetString(text + " " + v.String())
		}
	default:
	}
}

func plantedSamples(text string) map[string]document {
	return map[string]document{
		"drift":    planReport(planted(driftingPlan(), text)),
		"fails":    planReport(planted(failingPlan(), text)),
		"simulate": planReport(planted(simulation(), text)),
		"diff":     diffReport(planted(plan.Compare(cleanPlan(), driftingPlan()), text)),
		"verify":   verificationReport(planted(verification(), text)),
	}
}

// parsed is a page as a browser sees it: its elements with their attributes' names, and its text.
type parsed struct {
	elements []string
	text     string
}

func parsePage(t *testing.T, page string, ignore ...string) parsed {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	var p parsed
	var text strings.Builder
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		} else if !slices.Contains(ignore, n.Data) {
			element := n.Data
			for _, a := range n.Attr {
				if n.Data != "code" || a.Key != "class" { // which goes by the text's length
					element += " " + a.Key
				}
			}
			p.elements = append(p.elements, element)
		}
	}
	p.text = text.String()
	return p
}

// checkInert wants each attack to make the same elements as harmless text of its length, and to be legible.
func checkInert(t *testing.T, names []string, parse func(render document) parsed) {
	t.Helper()
	harmless := map[int]map[string]parsed{}
	for attack, legible := range attacks() {
		length := len([]rune(attack))
		if harmless[length] == nil {
			harmless[length] = map[string]parsed{}
			for _, name := range names {
				harmless[length][name] = parse(plantedSamples(strings.Repeat("q", length))[name])
			}
		}
		documents := plantedSamples(attack)
		for _, name := range names {
			got, want := parse(documents[name]), harmless[length][name]
			if diff := cmp.Diff(want.elements, got.elements); diff != "" {
				t.Errorf("%q changes the structure of %s:\n%s", attack, name, diff)
			}
			checked := 0
			for _, tail := range []string{"node1.example.com", "region=primary", "openshift_pkg_version", "Agreed in", "extras", "The playbook", "Publish the"} {
				if !strings.Contains(want.text, "q "+tail) {
					continue
				}
				if checked++; !strings.Contains(got.text, legible+" "+tail) {
					t.Errorf("%q is not legible before %q in %s", attack, tail, name)
				}
			}
			if checked == 0 {
				t.Errorf("%s shows none of the planted text", name)
			}
		}
	}
}

func TestHostileTextStaysTextInHTML(t *testing.T) {
	checkInert(t, []string{"drift", "simulate", "verify"}, func(render document) parsed { return parsePage(t, render(t, report.HTML)) })
}

func markdownPage(t *testing.T, source string) string {
	t.Helper()
	var page strings.Builder
	md := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(gmhtml.WithUnsafe()))
	if err := md.Convert([]byte(source), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestHostileTextStaysTextInMarkdown(t *testing.T) {
	checkInert(t, []string{"drift", "fails", "simulate", "diff", "verify"}, func(render document) parsed {
		return parsePage(t, markdownPage(t, render(t, report.Markdown)), "code")
	})
}

// GitHub and GitLab act on these after parsing, anywhere but in code.
func TestMarkdownMentionsNobodyAndRunsNoQuickAction(t *testing.T) {
	for _, attack := range []string{"@all", "#12", "/merge", "a|@all"} {
		source := planReport(planted(driftingPlan(), attack))(t, report.Markdown)
		prose := regexp.MustCompile(`(?s)<code.*?</code>`).ReplaceAllString(markdownPage(t, source), "")
		unfenced := regexp.MustCompile("(?s)```.*?```").ReplaceAllString(source, "")
		if strings.Contains(prose, "@all") || strings.Contains(prose, "#12") || strings.Contains(unfenced, "\n/") {
			t.Errorf("%q is live in:\n%s", attack, source)
		}
	}
}

func TestHostileTextStaysTextInJira(t *testing.T) {
	pandoc, err := exec.LookPath("pandoc")
	if err != nil {
		t.Skip("needs pandoc, for its parser of Jira's markup")
	}
	checkInert(t, []string{"drift"}, func(render document) parsed {
		cmd := exec.CommandContext(t.Context(), pandoc, "--from=jira", "--to=html", "--wrap=none")
		cmd.Stdin = strings.NewReader(render(t, report.Jira))
		page, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		// Jira passes a numeric entity on to the browser, and pandoc 2 takes it for text.
		page = regexp.MustCompile(`&amp;(#\d+;)`).ReplaceAll(page, []byte("&$1"))
		// A listing that holds {noformat} is written as a paragraph.
		return parsePage(t, string(page), "pre", "code", "p", "br")
	})
}

func TestHostileTextStaysTextInJUnit(t *testing.T) {
	for attack, legible := range attacks() {
		var got junitReport
		if err := xml.Unmarshal([]byte(planReport(planted(driftingPlan(), attack))(t, report.JUnit)), &got); err != nil {
			t.Fatalf("%q: %v", attack, err)
		}
		c := got.Cases[1]
		if !strings.HasPrefix(c.Name, legible) || !strings.Contains(c.Failure.Message, legible) || !strings.Contains(c.Failure.Body, legible+" master1") {
			t.Errorf("%q is not legible in %+v", attack, c)
		}
	}
}

func TestNoFormatCarriesControlCharacters(t *testing.T) {
	for name, render := range plantedSamples(hostile) {
		for _, f := range report.Formats() {
			got := render(t, f)
			if i := strings.IndexFunc(got, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }); i >= 0 {
				t.Errorf("%s as %s: %.20q", name, f, got[i:])
			}
		}
		if got := render(t, report.Text); strings.Contains(got, "[code]") || !strings.Contains(got, "<script>|*{code}[ code ]") {
			t.Errorf("%s would switch a work note to HTML:\n%s", name, got)
		}
	}
}
