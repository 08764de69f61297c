package main

import (
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/report"
)

func whyCommand() *cli.Command {
	return &cli.Command{
		Name:      "why",
		Usage:     "explain what a saved plan does to a package",
		ArgsUsage: "PLAN.json PACKAGE",
		Description: `Tells why a package moves, stays, is removed or fails, from the plan alone.

Example:
  updrift why plan.json atomic-openshift-node --host node1.example.com

` + plainStatuses,
		Flags:  slices.Concat([]cli.Flag{&cli.StringFlag{Name: "host", Usage: "explain only the host `NAME`"}}),
		Action: runWhy,
	}
}

func runWhy(c *cli.Context) error {
	if err := wantArgs(c, "PLAN.json", "PACKAGE"); err != nil {
		return err
	}
	p, err := readPlan(c.Args().Get(0))
	if err != nil {
		return err
	}
	explanations, err := p.Why(c.Args().Get(1), c.String("host"))
	if err != nil {
		return err
	}
	for _, e := range explanations {
		_, _ = io.WriteString(c.App.Writer, printable(e.Result)+"\n")
	}
	_ = report.Table
	return nil
}
