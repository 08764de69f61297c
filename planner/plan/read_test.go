package plan_test

import (
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/updrift/updrift/planner/plan"
)

const savedPlan = `{
  "format_version": "1.7", "kind": "recipe", "verdict": "drift", "summary": "é", "added_later": {"a": [1]},
  "findings": [{"rule": "package-drift", "key": "package-drift:app", "severity": "error", "hosts": ["a"]}],
  "groups": [{"id": 1, "hosts": ["a"], "steps": [{
    "changes": [{"action": "install", "to": "app-0:2-1.noarch", "decision": 2}],
    "problems": [{"decision": 1}],
    "decisions": [{"reason": "requested"}, {"reason": "dependency", "parent": 1}]
  }]}],
  "installed": [{"groups": [1], "packages": []}]
}
`

// savedForms returns text as editors and PowerShell save it.
func savedForms(t *testing.T, text string) map[string]string {
	t.Helper()
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	forms := map[string]string{"plain": text, "crlf": crlf, "bom": "\uFEFF" + text, "blanks": strings.ReplaceAll(text, "\n", "  \n") + "\n\n"}
	for name, order := range map[string]unicode.Endianness{"utf-16le": unicode.LittleEndian, "utf-16be": unicode.BigEndian} {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		if err != nil {
			t.Fatal(err)
		}
		forms[name] = encoded
	}
	return forms
}

func TestReadTakesANewerMinorHoweverItWasSaved(t *testing.T) {
	for name, text := range savedForms(t, savedPlan) {
		p, err := plan.Read(strings.NewReader(text))
		if err != nil || p.Summary != "é" || p.Moves[p.Groups[0].Steps[0].Moves[0]].Name() != "app" {
			t.Errorf("%s: %+v, %v", name, p, err)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	edit := func(from, to string) string { return strings.Replace(savedPlan, from, to, 1) }
	const current = `{"format_version": "2.0", "kind": "recipe", "verdict": "clean", "groups": `
	for _, c := range []struct{ text, want string }{
		{"", "not a JSON object"},
		{"DRIFT: The upgrade", "--format json"},
		{"format_version: \"1.0\"\n", "not a JSON object"},
		{`{"groups": {}}`, "no format_version"},
		{`{"format_version": "3.0", "kind": {}, "findings": 3}`, `format version "3.0", and this updrift reads 1.x and 2.x`},
		{`{"findings": [{"hosts": {"kind": "a"}}], "format_version": "3.0"}`, `format version "3.0"`},
		{current + "[{\"changes\": [{},\n{\"size\": \"1\"\n}]}]}", "line 2: groups.changes.size cannot be a JSON string"},
		{current + `[{"steps": [{"moves": [1.5]}]}]}`, `groups.steps.moves: "1.5" is not an id`},
		{current + "[{\"changes\": [{},\n{\"size\": ?", "line 2: invalid character"},
		{edit(`"1.7"`, `"10.0"`), `"10.0"`},
		{edit(`"recipe"`, `"diff"`), `its kind is "diff"`},
		{savedPlan[:200], "line 3: unexpected end"},
		{savedPlan + savedPlan, "line 11: "},
		{strings.Repeat(`{"a":`, 100_000), "exceeded max depth"},
		{edit(`"hosts": ["a"]`, `"hosts": "a"`), "line 3: findings.hosts cannot be a JSON string"},
		{edit(`"drift"`, `"fine"`), `"fine" is not a verdict`},
		{edit(`"drift"`, `"clean"`), "does not agree with the findings"},
		{edit(`"error"`, `"warning"`), "does not agree with the findings"},
		{edit(`"error"`, `"eror"`), `severity "eror"`},
		{edit(`"recipe"`, `"simulate"`), "has an outcome"},
		{edit(`"id": 1`, `"id": 2`), "group 1 has the id 2"},
		{edit(`"groups": [1]`, `"groups": [2]`), "group 2, which does not exist"},
		{edit(`"parent": 1`, `"parent": 2`), "step 1: decision 2 has the parent 2"},
		{edit(`"decision": 2`, `"decision": 3`), "decision 3 does not exist"},
		{edit(`"decision": 1`, `"decision": 4`), "decision 4 does not exist"},
		{`{"format_version": "2.0", "kind": "recipe", "verdict": "clean", "moves": [{"parent": 0}]}`, "move 0 has the parent 0"},
		{`{"format_version": "2.0", "kind": "recipe", "verdict": "clean", "groups": [{"id": 1, "steps": [{"moves": [0]}]}]}`, "move 0 does not exist"},
	} {
		if _, err := plan.Read(strings.NewReader(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

// jq -S and other tools may put the version after the groups.
func TestReadTakesFieldsInAnyOrder(t *testing.T) {
	text := strings.Replace(savedPlan, `"format_version": "1.7", `, "", 1)
	p, err := plan.Read(strings.NewReader(strings.Replace(text, `"installed"`, `"format_version": "1.0", "installed"`, 1)))
	if err != nil || p.Moves[p.Groups[0].Steps[0].Moves[0]].Name() != "app" {
		t.Errorf("%+v, %v", p, err)
	}
}

// endless repeats a text, and counts what is read of it.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.read%len(e.text):])
	e.read += n
	return n, nil
}

func TestReadStopsEarlyInAnEndlessText(t *testing.T) {
	for _, c := range []struct {
		start, rest, want string
		most              int
	}{
		{"", "\x00", "not a JSON object", 1 << 20},
		{`{"format_version": "2.0", "summary": "`, "a", "limit of 256 MiB", 257 << 20},
	} {
		rest := &endless{text: strings.Repeat(c.rest, 4096)}
		_, err := plan.Read(io.MultiReader(strings.NewReader(c.start), rest))
		if err == nil || !strings.Contains(err.Error(), c.want) || rest.read > c.most {
			t.Errorf("got %v after %d bytes, want %q", err, rest.read, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(savedPlan)
	f.Add("\xff\xfe{\x00}\x00")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := plan.Read(strings.NewReader(text))
		if err != nil {
			return
		}
		if d := plan.Compare(p, p); len(d.New)+len(d.Resolved)+len(d.Groups)+len(d.Causes) > 0 {
			t.Errorf("a plan differs from itself: %+v", d)
		}
	})
}
