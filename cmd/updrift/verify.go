package main

import (
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report"
)

func verifyCommand() *cli.Command {
	return &cli.Command{
		Name:      "verify",
		Usage:     "compare fresh captures with an approved plan",
		UsageText: "updrift verify PLAN.json --hosts DIR [options]",
		Description: `After the window, checks that each host ended as the plan predicted. With
--before, checks that the hosts, the inventory, the recipe and the repositories
are still those that were planned. It reads the files that the plan names,
unless a flag says where they are now. With --before and no --snapshot, it
fetches the hosts' repositories, and asks them for each package file that the
run needs.

Examples:
  updrift verify plan.json --hosts today --before
  updrift verify plan.json --hosts afterwards -l canaries
  updrift verify plan.json --hosts afterwards --format jira

` + plainStatuses + `
  3  something differs from the plan
  4  nothing differs, but what could not be compared could decide the outcome`,
		Flags: slices.Concat([]cli.Flag{
			hostsFlag(),
			&cli.BoolFlag{Name: "before", DisableDefaultText: true, Usage: "compare with the start of the plan, not with its end"},
			&cli.StringFlag{Name: "recipe", TakesFile: true, Usage: "the plan's recipe is now at `FILE`"},
			&cli.StringFlag{Name: "nodes", TakesFile: true, Usage: "the output of oc get nodes is now at `FILE`"},
		}, inventoryFlags(), repoFlags(), outputFlags()),
		Action: runVerify,
	}
}

func runVerify(c *cli.Context) error {
	if err := wantArgs(c, "PLAN.json"); err != nil {
		return err
	}
	if !c.IsSet("hosts") {
		return usagef("give the fresh captures with --hosts")
	}
	out, err := parseOutputs(c)
	if err != nil {
		return err
	}
	p, err := readPlan(c.Args().First())
	if err != nil {
		return err
	}
	today, err := loadToday(c, p)
	if err != nil {
		return err
	}
	verify := today.After
	if c.Bool("before") {
		verify = today.Before
	}
	v := verify(c.Context, p)
	if err := c.Err(); err != nil {
		return err
	}
	err = out.write(c, func(w io.Writer, f report.Format, o report.Options) error { return report.Verification(w, v, f, o) })
	if err != nil {
		return err
	}
	return gate{failOn: plan.Error}.exit(v.Verdict == plan.VerifyDiffers, v.Verdict == plan.VerifyUnknown)
}

func loadToday(c *cli.Context, p *plan.Plan) (t planner.Today, err error) {
	names := plannedHosts(p)
	if t.Hosts, err = inventory.LoadHosts(c.String("hosts"), names); err != nil {
		return t, err
	}
	if t.Others, err = inventory.HostNames(c.String("hosts")); err != nil {
		return t, err
	}
	files := plannedFiles{c, p}
	if t.Inventory, err = files.inventory(); err != nil {
		return t, err
	}
	if t.InLimit, err = files.limit(t.Inventory, names); err != nil {
		return t, err
	}
	if t.Files, err = files.others(); err != nil {
		return t, err
	}
	sources, err := parseSources(c)
	if err != nil || !c.Bool("before") && !c.IsSet("snapshot") && !c.IsSet("repo") {
		return t, err
	}
	definitions := planner.PlannedDefinitions(p, t.Hosts)
	if !c.Bool("before") {
		definitions = nil // after the run, only what is named is read
	}
	t.Sources = &sources
	t.Repos, err = loadRepos(c, definitions)
	return t, err
}

func plannedHosts(p *plan.Plan) (names []string) {
	for _, g := range p.Groups {
		names = append(names, g.Hosts...)
	}
	return names
}
