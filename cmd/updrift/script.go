package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report"
)

func scriptCommand() *cli.Command {
	option := func(name, usage string) cli.Flag {
		return &cli.BoolFlag{Name: name, DisableDefaultText: true, Usage: usage}
	}
	return &cli.Command{
		Name:      "script",
		Usage:     "write a plan's exact commands, or its backout, ready to run",
		UsageText: "updrift script PLAN.json --exact|--backout [--ansible]",
		Description: `Prints, as a script for sh or as an Ansible playbook, the commands of a plan
that was made with --exact or --backout. It runs nothing.

Examples:
  updrift script plan.json --exact --ansible > patch.yml
  updrift script plan.json --backout > backout.sh

` + plainStatuses + `
  3  the commands do not serve every host in full`,
		Flags: []cli.Flag{
			option("exact", "write the commands that name every build"),
			option("backout", "write the commands that lead back to the start"),
			option("ansible", "write a playbook, and not a script for sh"),
			option("partial", "write it although it falls short on some hosts"),
		},
		Action: runScript,
	}
}

func runScript(c *cli.Context) error {
	if err := wantArgs(c, "PLAN.json"); err != nil {
		return err
	}
	if c.Bool("exact") == c.Bool("backout") {
		return usagef("give one of --exact and --backout")
	}
	p, err := readPlan(c.Args().First())
	if err != nil {
		return err
	}
	err = report.Script(c.App.Writer, p, report.ScriptOptions{Backout: c.Bool("backout"), Ansible: c.Bool("ansible"), Partial: c.Bool("partial")})
	if errors.Is(err, report.ErrPartial) {
		fmt.Fprintf(c.App.ErrWriter, "updrift: %s; --partial writes them all the same\n", printable(err.Error()))
		return gate{failOn: plan.Error}.exit(true, false)
	}
	if caveat := report.ScriptCaveat(p); err == nil && caveat != "" {
		fmt.Fprintln(c.App.ErrWriter, "updrift:", caveat)
	}
	return err
}
