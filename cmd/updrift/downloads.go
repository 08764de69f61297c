package main

import (
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/report"
)

func downloadsCommand() *cli.Command {
	return &cli.Command{
		Name:      "downloads",
		Usage:     "list the package files that a plan needs, and find those that a mirror lacks",
		UsageText: "updrift downloads PLAN.json [--check] [options]",
		Description: `Lists each package file that any step needs, once, for staging them ahead of the
window or carrying them into an air gap. With --check, asks the repositories for
each, on disk or over HTTP, and compares its size. It downloads no package.

Examples:
  updrift downloads plan.json --format json
  updrift downloads plan.json --check --repo base=/srv/mirror/base
  updrift downloads plan.json --check --hosts captures

` + plainStatuses + `
  3  with --check: a file is absent, or is not the planned one
  4  with --check: none is, but some could not be looked for`,
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "check", DisableDefaultText: true, Usage: "look for each file in the repositories"},
			&cli.StringFlag{Name: "hosts", TakesFile: true, Usage: "look in the repositories that the captures in `DIR` define"},
		}, repoFlags(), outputFlags()),
		Action: runDownloads,
	}
}

func runDownloads(c *cli.Context) error {
	if err := wantArgs(c, "PLAN.json"); err != nil {
		return err
	}
	if c.Bool("check") && !slices.ContainsFunc([]string{"repo", "snapshot", "hosts"}, c.IsSet) {
		return usagef("--check needs the repositories; give --repo ID=DIR|URL, --snapshot DIR or --hosts DIR")
	}
	out, err := parseOutputs(c)
	if err != nil {
		return err
	}
	p, err := readPlan(c.Args().First())
	if err != nil {
		return err
	}
	repos, err := plannedRepos(c, p)
	if err != nil {
		return err
	}
	d, err := planner.Downloads(p, repos)
	if err != nil {
		return err
	}
	if c.Bool("check") {
		d.Check = planner.FindFiles(c.Context, d.Files, repos)
	}
	if err := c.Err(); err != nil {
		return err
	}
	err = out.write(c, func(w io.Writer, f report.Format, o report.Options) error { return report.Downloads(w, d, f, o) })
	if err != nil || d.Check == nil {
		return err
	}
	return gate{failOn: plan.Error}.exit(len(d.Missing) > 0, len(d.Faults) > 0)
}

func plannedRepos(c *cli.Context, p *plan.Plan) (*repo.Catalog, error) {
	var definitions []repo.Definition
	if c.IsSet("hosts") {
		hosts, err := inventory.LoadHosts(c.String("hosts"), plannedHosts(p))
		if err != nil {
			return nil, err
		}
		definitions = planner.PlannedDefinitions(p, hosts)
	}
	return loadRepos(c, definitions)
}
