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
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "host", Usage: "explain only the host `NAME`"},
			&cli.BoolFlag{Name: "verbose", DisableDefaultText: true, Usage: "name every host"},
			&cli.StringFlag{Name: "format", Value: string(report.Table), Usage: "`FORMAT` is table, json or yaml"},
		},
		Action: runWhy,
	}
}

func runWhy(c *cli.Context) error {
	if err := wantArgs(c, "PLAN.json", "PACKAGE"); err != nil {
		return err
	}
	format := report.Format(c.String("format"))
	if !slices.Contains([]report.Format{report.Table, report.Text, report.JSON, report.YAML}, format) {
		return usagef("--format takes table, json or yaml, not %q", format)
	}
	p, err := readPlan(c.Args().Get(0))
	if err != nil {
		return err
	}
	explanations, err := p.Why(c.Args().Get(1), c.String("host"))
	if err != nil {
		return err
	}
	return outputs{{format, outputFile{path: standardStream}}}.write(c, func(w io.Writer, f report.Format, o report.Options) error {
		return report.Why(w, explanations, f, o)
	})
}
