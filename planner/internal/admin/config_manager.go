package admin

import (
	"reflect"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/cmdline"
	"github.com/updrift/updrift/planner/internal/glob"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo"
)

func (c *Command) addSetopt(text string) error {
	o, err := cmdline.ParseSetopt(text, func(key, value string) error { return c.manager.Save(new(pkgconf.Config), key, value) })
	c.setopts = append(c.setopts, o)
	return err
}

// saved returns the settings that are written, and not only given for this once.
func (c *Command) saved() []cmdline.Setopt {
	if !c.save && !c.enable && !c.disable {
		return nil
	}
	return c.setopts
}

func (c *Command) edited(repos []txn.Repo) []txn.Repo {
	var switches []cmdline.RepoSwitch
	if c.enable || c.disable {
		switches = []cmdline.RepoSwitch{{IDs: strings.Join(c.words, ","), Enable: c.enable}}
	}
	edited := cmdline.Configure(repos, c.saved(), switches)
	for i := range edited {
		// What is saved stands in the repository's file from now on.
		if len(c.setopts) > 0 {
			edited[i].Exclude, edited[i].IncludePkgs = written(edited[i].Exclude, edited[i].At.File), written(edited[i].IncludePkgs, edited[i].At.File)
		}
	}
	return edited
}

func written(patterns []repo.Pattern, file string) []repo.Pattern {
	patterns = slices.Clone(patterns)
	for i := range patterns {
		if patterns[i].At.File == txn.CommandLine {
			patterns[i].At.File = file
		}
	}
	return patterns
}

func (c *Command) configure(h txn.Host) txn.Result {
	dialect := c.manager.Dialect()
	for _, pattern := range cmdline.List(strings.Join(c.words, ",")) {
		// yum-config-manager passes over an unknown id, and exits 0.
		if dialect.Tools == txn.DNFPlugins && pattern != "main" && !slices.ContainsFunc(h.Repos, func(r txn.Repo) bool { return glob.Match(pattern, r.ID) }) {
			problem := txn.Problem{Kind: txn.NoRepository, Argument: pattern, Decision: -1, Message: "the host defines no repository " + pattern}
			return txn.Result{Outcome: txn.Error, After: h, Problems: []txn.Problem{problem}}
		}
	}
	after := h
	after.Repos = c.edited(slices.Clone(h.Repos))
	for _, o := range c.saved() {
		if o.Repos == "" && c.save && (len(c.words) == 0 || slices.Contains(c.words, "main")) {
			_ = c.manager.Save(&after.Config, o.Key, o.Value) // Parse has checked it
			after.Config.Exclude = written(after.Config.Exclude, dialect.Conf)
		}
	}
	same := slices.EqualFunc(h.Repos, after.Repos, func(a, b txn.Repo) bool { return reflect.DeepEqual(a.Definition, b.Definition) })
	return reconfigured(after, !same || !reflect.DeepEqual(h.Config, after.Config))
}
