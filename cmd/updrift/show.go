package main

import "github.com/urfave/cli/v2"

func showCommand() *cli.Command {
	return &cli.Command{
		Name:      "show",
		Usage:     "write a saved plan in any format",
		ArgsUsage: "PLAN.json",
		Description: `Renders a plan that was saved as JSON, exactly as the run that made it would
have. It needs no inventory or repository. A PLAN.json of - is standard input.

Example:
  updrift show plan.json -o plan.html -o jira=ticket.txt

` + plainStatuses,
		Flags:  outputFlags(),
		Action: runShow,
	}
}

func runShow(c *cli.Context) error {
	if err := wantArgs(c, "PLAN.json"); err != nil {
		return err
	}
	out, err := parseOutputs(c)
	if err != nil {
		return err
	}
	p, err := readPlan(c.Args().First())
	if err != nil {
		return err
	}
	return out.writePlan(c, p)
}
