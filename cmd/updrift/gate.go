package main

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/planner/plan"
)

func gateFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "fail-on", Category: "Gate", Value: "error", Usage: "exit 3 on findings at or above `LEVEL`: error, warning or never"},
		&cli.StringFlag{Name: "waivers", Category: "Gate", TakesFile: true, Usage: "let the findings listed in `FILE` pass"},
		&cli.StringFlag{Name: "as-of", Category: "Gate", Usage: "judge the waivers' expiry on `DATE`, as YYYY-MM-DD (default: today)"},
	}
}

// gate turns findings into an exit status.
type gate struct {
	// failOn is empty for "never".
	failOn  plan.Severity
	waivers *plan.Waivers
	asOf    time.Time
}

// parseOutputsAndGate opens every command that reports and gates, before any long work.
func parseOutputsAndGate(c *cli.Context) (outputs, gate, error) {
	out, err := parseOutputs(c)
	if err != nil {
		return nil, gate{}, err
	}
	g, err := parseGate(c)
	return out, g, err
}

// parseGate reads the flags of gateFlags, and the waivers.
func parseGate(c *cli.Context) (g gate, err error) {
	switch level := plan.Severity(c.String("fail-on")); level {
	case plan.Error, plan.Warning:
		g.failOn = level
	case "never":
	default:
		return g, usagef("--fail-on takes error, warning or never, not %q", level)
	}
	g.asOf = time.Now()
	if c.IsSet("as-of") {
		if g.asOf, err = time.Parse(time.DateOnly, c.String("as-of")); err != nil {
			return g, usagef("--as-of takes a date as YYYY-MM-DD, not %q", c.String("as-of"))
		}
	}
	if !c.IsSet("waivers") {
		return g, nil
	}
	path := c.String("waivers")
	file, err := os.Open(path)
	if err != nil {
		return g, err
	}
	defer func() { _ = file.Close() }()
	g.waivers, err = plan.ReadWaivers(path, file)
	return g, err
}

// waive marks the findings that the waivers cover.
func (g gate) waive(p *plan.Plan) {
	if g.waivers != nil {
		g.waivers.Apply(p, g.asOf)
	}
}

// exit returns the status for findings that fail the gate, or that leave the
// answer unknown. It is nil for status 0.
func (g gate) exit(failed, unknown bool) error {
	switch {
	case g.failOn == "":
		return nil
	case failed:
		return statusFindings
	case unknown:
		return statusUnknown
	}
	return nil
}

// conclude applies the waivers, writes the plan and returns its exit status.
func (g gate) conclude(c *cli.Context, p *plan.Plan, out outputs) error {
	g.waive(p)
	if err := out.writePlan(c, p); err != nil {
		return err
	}
	if !slices.ContainsFunc(out, func(d destination) bool { return d.path == standardStream }) {
		fmt.Fprintf(c.App.ErrWriter, "Verdict: %s. The report is in %s.\n", p.Verdict, printable(out[0].name))
	}
	if !p.Failed(g.failOn) && g.failOn != "" && slices.ContainsFunc(p.Findings, plan.Finding.Stops) {
		warn(c, "a waiver covers the stop, but what lies behind it was not planned; remove its cause, and plan again")
	}
	return g.exit(p.Failed(g.failOn), p.Undecided())
}
