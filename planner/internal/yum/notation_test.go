package yum_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/kballard/go-shellquote"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/internal/yum"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// The files testdata/*.cases hold cases with blank lines between them. A case is a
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
// See summary for the lines that must follow a command, and detail for those that may.
func TestCases(t *testing.T) {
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
					runCommand(t, parseHost(parts[0]), lines[0], lines[1:])
				}
			})
		}
	}
}

func runCommand(t *testing.T, h txn.Host, line string, want []string) {
	c := must(yum.New().Parse(must(shellquote.Split(line))))
	r := must(resolve(h, c, txn.Options{Trace: true}))
	if err := checkRecord(h, c, r); err != nil {
		t.Errorf("%s: %v", line, err)
	}
	got := summary(r)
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

func resolve(h txn.Host, c txn.Command, o txn.Options) (txn.Result, error) {
	return yum.New().Resolve(context.Background(), h, c, o)
}

func short(pkgs ...index.Package) string {
	var words []string
	for _, p := range pkgs {
		if !p.IsZero() {
			words = append(words, strings.TrimSuffix(p.Name()+"-"+p.EVR().String()+"."+p.Arch(), ".x86_64"))
		}
	}
	return strings.Join(words, " ")
}

func summary(r txn.Result) (lines []string) {
	say := func(words ...any) { lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(words...)), " ")) }
	switch r.Outcome {
	case txn.Changes:
		say("after", short(r.After.Installed.Packages()...))
	case txn.Nothing:
		say("nothing")
	}
	for _, p := range r.Problems {
		say("error", string(p.Kind)+":", p.Message)
	}
	for _, c := range r.Unplanned {
		say("unplanned", c.Action, short(c.From, c.To))
	}
	for _, spec := range r.Unmatched {
		say("unmatched", spec)
	}
	for _, u := range r.Unchanged {
		say("unchanged", u.Spec, u.Why, short(u.Package))
	}
	if len(r.Skipped) > 0 {
		say("skipped", short(r.Skipped...))
	}
	for _, c := range r.FileConflicts {
		say("shared", c.Path, short(c.Incoming, c.Staying))
	}
	for _, g := range r.Gaps {
		say("gap", g.Message)
	}
	if r.OrderDependent {
		say("unstable")
	}
	return lines
}

// detail answers the lines "changes ...", "consulted ...", and "why NAME: ...", which
// follows the last decision about a name back to the command.
func detail(r txn.Result, words []string) string {
	var parts []string
	switch words[0] {
	case "consulted":
		return "consulted " + strings.Join(r.Consulted, " ")
	case "changes":
		for _, c := range r.Changes {
			parts = append(parts, strings.TrimSpace(fmt.Sprint(c.Action, " ", short(c.From, c.To), " ", c.Repo)))
		}
		return "changes " + strings.Join(parts, "; ")
	case "why":
		name, i := strings.TrimSuffix(words[1], ":"), len(r.Decisions)-1
		for i >= 0 && !slices.Contains([]string{r.Decisions[i].Package.Name(), r.Decisions[i].Old.Name(), r.Decisions[i].Evicted.Name()}, name) {
			i--
		}
		for ; i >= 0; i = r.Decisions[i].Parent {
			d := r.Decisions[i]
			part := string(d.Kind) + " " + short(d.Subject())
			if !d.Evicted.IsZero() {
				part += " not " + short(d.Evicted)
			}
			parts = append(parts, part)
		}
		return "why " + words[1] + " " + strings.Join(parts, " < ")
	}
	return ""
}

func parseHost(text string) txn.Host {
	h := txn.Host{Config: pkgconf.YumDefaults()}
	var installed []recordedPackage
	var offered [][]recordedPackage
	var absent []bool
	addRepo := func(words ...string) {
		h.Repos, offered = append(h.Repos, parseRepo(&h.Config, words)), append(offered, nil)
		absent = append(absent, slices.Contains(words, "absent"))
	}
	for line := range strings.Lines(text) {
		switch key, rest, _ := strings.Cut(strings.TrimSpace(line), " "); key {
		case "installed":
			installed = append(installed, parsePackages(rest)...)
		case "repo":
			addRepo(strings.Fields(rest)...)
		case "available":
			if len(offered) == 0 {
				addRepo("base")
			}
			offered[len(offered)-1] = append(offered[len(offered)-1], parsePackages(rest)...)
		case "set":
			for word := range strings.FieldsSeq(rest) {
				parseSetting(&h, word)
			}
		default:
			panic("unknown line: " + line)
		}
	}
	for i := range h.Repos {
		if !absent[i] {
			h.Repos[i].Content = index.NewRepository(h.Repos[i].ID, headers(offered[i], false))
		}
	}
	h.Installed = installedSet(headers(installed, false))
	return h
}

func parseRepo(config *pkgconf.Config, words []string) txn.Repo {
	d := repo.Definition{ID: words[0], Enabled: !slices.Contains(words, "disabled"), Cost: 1000, Priority: 99}
	for _, word := range words[1:] {
		switch key, value, _ := strings.Cut(word, "="); key {
		case "cost":
			d.Cost = must(strconv.Atoi(value))
		case "priority":
			d.Priority, config.Priorities = must(strconv.Atoi(value)), true
		case "exclude":
			d.Exclude = patterns(strings.Split(value, ","))
		case "includepkgs":
			d.IncludePkgs = patterns(strings.Split(value, ","))
		}
	}
	return txn.Repo{Definition: d}
}

func parseSetting(h *txn.Host, word string) {
	c := &h.Config
	switch key, value, _ := strings.Cut(word, "="); key {
	case "exclude":
		c.Exclude = patterns(strings.Split(value, ","))
	case "lock":
		c.Versionlock, c.Locks = true, patterns(strings.Split(value, ","))
	case "protected":
		c.Protected = strings.Split(value, ",")
	case "limit":
		c.InstallOnlyLimit = must(strconv.Atoi(value))
	case "kernel":
		h.RunningKernel = value
	case "obsoletes":
		c.Obsoletes = value != "0"
	case "multilib":
		c.MultilibPolicy = pkgconf.MultilibPolicy(value)
	default:
		panic("unknown setting: " + word)
	}
}

func parsePackages(text string) (pkgs []recordedPackage) {
	for item := range strings.SplitSeq(text, ";") {
		words := strings.Fields(item)
		p := recordedPackage{NEVRA: words[0]}
		if !slices.Contains([]string{".noarch", ".i686", ".i386", ".ppc64"}, filepath.Ext(p.NEVRA)) {
			p.NEVRA += ".x86_64"
		}
		var source []string
		lists := map[string]*[]string{
			"requires": &p.Requires, "provides": &p.Provides, "conflicts": &p.Conflicts, "obsoletes": &p.Obsoletes,
			"files": &p.Files, "source": &source,
		}
		for words = words[1:]; len(words) > 0; {
			end := 1
			for end < len(words) && lists[words[end]] == nil {
				end++
			}
			*lists[words[0]], words = strings.Split(strings.Join(words[1:end], " "), ", "), words[end:]
		}
		if source != nil {
			p.SourceRPM = source[0] + "-1-1.src.rpm"
		}
		pkgs = append(pkgs, p)
	}
	return pkgs
}
