package main

import (
	"io"
	"slices"

	"github.com/urfave/cli/v2"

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
--before, checks that the hosts and the repositories, and the inventory if it is
given, are still those that were planned.

Examples:
  updrift verify plan.json --hosts today --before -i hosts.ini
  updrift verify plan.json --hosts afterwards --format jira

` + plainStatuses + `
  3  the hosts or the repositories differ from the plan
  4  nothing differs, but something could not be compared`,
		Flags: slices.Concat([]cli.Flag{
			hostsFlag(),
			&cli.BoolFlag{Name: "before", DisableDefaultText: true, Usage: "compare with the start of the plan, not with its end"},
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
	for _, name := range []string{"inventory", "snapshot", "repo"} {
		if c.IsSet(name) && !c.Bool("before") {
			warn(c, "--"+name+" is compared only with --before")
		}
	}
	for _, name := range []string{"extra-vars", "limit"} {
		if c.IsSet(name) {
			warn(c, "--"+name+" is not compared; to check it, plan again and use `updrift diff`")
		}
	}
	out, err := parseOutputs(c)
	if err != nil {
		return err
	}
	p, err := readPlan(c.Args().First())
	if err != nil {
		return err
	}
	v, err := verification(c, p)
	if err != nil {
		return err
	}
	err = out.write(c, func(w io.Writer, f report.Format, o report.Options) error { return report.Verification(w, v, f, o) })
	if err != nil {
		return err
	}
	return gate{failOn: plan.Error}.exit(v.Verdict == plan.VerifyDiffers, v.Verdict == plan.VerifyUnknown)
}

func verification(c *cli.Context, p *plan.Plan) (_ *plan.Verification, err error) {
	var names []string
	var commands [][]string
	for _, g := range p.Groups {
		names = append(names, g.Hosts...)
		for _, step := range g.Steps {
			commands = append(commands, step.Command)
		}
	}
	var cluster planner.Cluster
	if cluster.Hosts, err = loadHosts(c, names); err != nil {
		return nil, err
	}
	if !c.Bool("before") {
		return planner.Verify(p, cluster.Hosts), nil
	}
	if c.IsSet("inventory") {
		if cluster.Inventory, err = loadInventory(c); err != nil {
			return nil, err
		}
	}
	if p.Kind == plan.KindUpgrade {
		commands = nil // the playbooks use the hosts' own repositories, also where they call no command
	}
	if cluster.Repos, err = loadRepos(c, planner.Definitions(cluster.Hosts, commands...)); err != nil {
		return nil, err
	}
	return planner.VerifyBefore(p, cluster), nil
}
