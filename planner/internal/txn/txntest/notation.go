// Package txntest holds what the tests of every manager share: a notation for
// cases, and the promises of a Result.
package txntest

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/kballard/go-shellquote"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// Run runs the files testdata/*.cases, which hold cases with blank lines between them. A case is a
// "#" title, lines that describe a host, and commands, each followed by what it does:
//
//	installed  app-1-1; addon-1-1.noarch requires app = 1-1, libz provides plugin
//	repo       extras cost=10 priority=5 exclude=a,b includepkgs=c disabled absent
//	available  app-2-1 source other files /usr/bin/app obsoletes old conflicts rival
//	set        exclude=a,b lock=0:a-1-1.* protected=a limit=2 kernel=1-1.x86_64 obsoletes=0 multilib=all
//	command    install app-2
//	after      addon-3-1 app-3-1
//
// x86_64 and epoch 0 go unsaid. "available" fills the last repository, by default "base".
// ParseHost has the rest. See Summary for the lines that must follow a command, and detail for those that may.
func Run(t *testing.T, newManager func() txn.Manager, defaults pkgconf.Config) {
	for _, file := range must(filepath.Glob("testdata/*.cases")) {
		for text := range strings.SplitSeq(strings.TrimSpace(string(must(os.ReadFile(file)))), "\n\n") {
			title, body, _ := strings.Cut(text, "\n")
			t.Run(filepath.Base(file)+"/"+strings.TrimPrefix(title, "# "), func(t *testing.T) {
				parts := strings.Split(body, "\ncommand ")
				if len(parts) < 2 {
					t.Fatal("no command")
				}
				for _, part := range parts[1:] {
					lines := strings.Split(part, "\n")
					RunCommand(t, newManager(), ParseHost(parts[0], defaults), lines[0], lines[1:])
				}
			})
		}
	}
}

// RunCommand holds one command to the lines that follow it in a case.
func RunCommand(t *testing.T, m txn.Manager, h txn.Host, line string, want []string) {
	c := must(m.Parse(must(shellquote.Split(line))))
	r := must(m.Resolve(t.Context(), h, c, txn.Options{Trace: true}))
	if err := CheckRecord(h, c, r); err != nil {
		t.Errorf("%s: %v", line, err)
	}
	got := Summary(r)
	for i := range want {
		words := strings.Fields(want[i])
		want[i] = strings.Join(words, " ")
		if text := detail(r, words); text != "" {
			got = append(got, text)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", strings.TrimSpace(line), diff)
	}
}

// Short names packages as the notation does.
func Short(pkgs ...index.Package) string {
	var words []string
	for _, p := range pkgs {
		if !p.IsZero() {
			words = append(words, strings.TrimSuffix(p.Name()+"-"+p.EVR().String()+"."+p.Arch(), ".x86_64"))
		}
	}
	return strings.Join(words, " ")
}

// Summary returns the lines that must follow a command in a case.
func Summary(r txn.Result) (lines []string) {
	say := func(words ...any) { lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(words...)), " ")) }
	switch r.Outcome {
	case txn.Changes:
		say("after", Short(r.After.Installed.Packages()...))
	case txn.Nothing:
		say("nothing")
	case txn.Error:
	}
	for _, p := range r.Problems {
		say("error", string(p.Kind)+":", p.Message)
	}
	for _, p := range r.Warnings {
		say("warning", p.Message)
	}
	for _, c := range r.Streams {
		say("stream", c.Module, streamState(c.To), Short(c.For))
	}
	for _, c := range r.Unplanned {
		say("unplanned", c.Action, Short(c.From, c.To))
	}
	for _, spec := range r.Unmatched {
		say("unmatched", spec)
	}
	for _, u := range r.Unchanged {
		say("unchanged", u.Spec, u.Why, Short(u.Package))
	}
	if len(r.Skipped) > 0 {
		say("skipped", Short(r.Skipped...))
	}
	for _, c := range r.FileConflicts {
		say("shared", c.Path, Short(c.Incoming, c.Staying))
	}
	for _, g := range r.Gaps {
		say("gap", g.Message)
	}
	if r.OrderDependent {
		say("unstable")
	}
	return lines
}

func streamState(s pkgconf.ModuleState) string {
	if s.Disabled {
		return "disabled"
	}
	return strings.TrimSuffix(s.Stream+"/"+strings.Join(s.Profiles, ","), "/")
}

// detail answers the lines "changes ...", "consulted ...", "because ...", "reasons ...", "groups ...", "locks ...",
// "enabled ..." and "why NAME: ...", which follows the last decision about a name back to the command.
func detail(r txn.Result, words []string) string {
	var parts []string
	switch words[0] {
	case "consulted":
		return "consulted " + strings.Join(r.Consulted, " ")
	case "because":
		for _, f := range slices.Concat(r.Problems, r.Warnings)[0].Because {
			parts = append(parts, f.Message)
		}
		return "because " + strings.Join(parts, "; ")
	case "reasons":
		for _, p := range r.After.Installed.Packages() {
			parts = append(parts, p.Name()+"="+string(r.After.Reasons[pkgconf.NameArch{Name: p.Name(), Arch: p.Arch()}]))
		}
	case "groups":
		parts = append(slices.Sorted(maps.Keys(r.After.Groups.Environments)), slices.Sorted(maps.Keys(r.After.Groups.Groups))...)
	case "locks":
		for _, lock := range r.After.Config.Locks {
			parts = append(parts, lock.Text)
		}
	case "enabled":
		for _, enabled := range txn.Enabled(r.After.Repos) {
			parts = append(parts, enabled.ID)
		}
	case "changes":
		for _, c := range r.Changes {
			parts = append(parts, strings.TrimSpace(fmt.Sprint(c.Action, " ", Short(c.From, c.To), " ", c.Repo)))
		}
		return "changes " + strings.Join(parts, "; ")
	case "why":
		name, i := strings.TrimSuffix(words[1], ":"), len(r.Decisions)-1
		for i >= 0 && !slices.Contains([]string{r.Decisions[i].Package.Name(), r.Decisions[i].Old.Name(), r.Decisions[i].Evicted.Name()}, name) {
			i--
		}
		for ; i >= 0; i = r.Decisions[i].Parent {
			d := r.Decisions[i]
			part := string(d.Kind) + " " + Short(d.Subject())
			if !d.Evicted.IsZero() {
				part += " not " + Short(d.Evicted)
			}
			parts = append(parts, part)
		}
		return "why " + words[1] + " " + strings.Join(parts, " < ")
	default:
		return ""
	}
	return strings.Join(append(words[:1], parts...), " ")
}
