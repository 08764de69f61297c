package main

import (
	"fmt"
	"path"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/repo"
)

func snapshotCommand() *cli.Command {
	return &cli.Command{
		Name:      "snapshot",
		Usage:     "freeze the repositories' metadata into a directory",
		UsageText: "updrift snapshot [--hosts DIR] [--repo ID=DIR|URL]... -o DIR",
		Description: `Saves the metadata of the repositories that the hosts enable, and of those
given, for plan --snapshot. dnf can read it too. It holds no credentials.
In an earlier snapshot those are refreshed, and all others stay: to drop one,
remove its directory. What has not changed is not fetched again.

Examples:
  updrift snapshot --hosts captures -o repos
  updrift snapshot --repo base=https://mirror.example.com/os -o repos

` + plainStatuses,
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "hosts", Usage: "take the repositories that the captures in `DIR` enable"},
			&cli.StringSliceFlag{Name: "enablerepo", Usage: "also take the hosts' disabled repositories that match `GLOB`"},
			&cli.StringSliceFlag{Name: "repo", KeepSpace: true, Usage: "take a repository from `ID=DIR|URL`; it wins over the hosts' URLs, or with ID@TEXT over those that hold TEXT"},
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write the snapshot to `DIR`"},
		}, fetchFlags()...),
		Action: runSnapshot,
	}
}

func runSnapshot(c *cli.Context) error {
	if err := wantArgs(c); err != nil {
		return err
	}
	sources, err := parseSources(c)
	switch {
	case err != nil:
		return err
	case c.String("output") == "":
		return usagef("name the snapshot's directory with -o")
	case c.String("hosts") == "" && len(sources.Given) == 0:
		return usagef("say what to save, with --hosts or --repo")
	}
	defs, err := definitionsIn(c)
	if err != nil {
		return err
	}
	if err := enableRepos(defs, c.StringSlice("enablerepo")); err != nil {
		return err
	}
	results, err := repo.WriteSnapshot(c.Context, c.String("output"), sources, defs)
	if err != nil {
		return err
	}
	for _, r := range results {
		printFrozen(c, r)
	}
	return nil
}

// definitionsIn returns the repositories of every host under --hosts, in the order of their names.
func definitionsIn(c *cli.Context) ([]repo.Definition, error) {
	dir := c.String("hosts")
	if dir == "" {
		return nil, nil
	}
	names, err := inventory.HostNames(dir)
	if err != nil {
		return nil, err
	}
	hosts, err := inventory.LoadHosts(dir, names)
	if err != nil {
		return nil, err
	}
	if len(hosts) == 0 {
		return nil, fmt.Errorf("%s holds no host's capture; give the directory that updrift collect wrote", dir)
	}
	var defs []repo.Definition
	seen := map[*inventory.Settings]bool{}
	for _, name := range names {
		switch h := hosts[name]; {
		case h == nil:
			warn(c, name+" has no list of packages, so its repositories are left out")
		case !seen[h.Settings]:
			seen[h.Settings] = true
			defs = append(defs, h.Settings.Repos...)
		}
	}
	return defs, nil
}

// enableRepos switches on the ids that match, and refuses a glob that matches none.
func enableRepos(defs []repo.Definition, globs []string) error {
	for _, glob := range globs {
		found := false
		for i := range defs {
			if matches, _ := path.Match(glob, defs[i].ID); matches {
				defs[i].Enabled, found = true, true
			}
		}
		if !found {
			return usagef("--enablerepo %s matches no repository that the hosts define", glob)
		}
	}
	return nil
}

func printFrozen(c *cli.Context, r repo.Frozen) {
	switch {
	case r.Skipped != nil && r.Kept:
		warn(c, fmt.Sprintf("%s is not refreshed: %v", r.ID, r.Skipped))
		return
	case r.Skipped != nil:
		warn(c, fmt.Sprintf("%s is left out, so a plan that needs it will be unknown: %v", r.ID, r.Skipped))
		return
	case r.Kept:
		fmt.Fprintf(c.App.Writer, "%s: kept as it was\n", printable(r.Directory))
		return
	case r.Doubt != nil:
		warn(c, fmt.Sprintf("a plan that needs %s will be unknown: %v", r.ID, r.Doubt))
	}
	if len(r.Absent) > 0 {
		warn(c, fmt.Sprintf("%s is saved without files that its repomd.xml lists and its source lacks: %s", r.Directory, strings.Join(r.Absent, ", ")))
	}
	state, noun := "saved", "packages"
	if r.Unchanged {
		state = "unchanged"
	}
	if r.Packages == 1 {
		noun = "package"
	}
	fmt.Fprintf(c.App.Writer, "%s: %s, %d %s\n", r.Directory, state, r.Packages, noun)
}
