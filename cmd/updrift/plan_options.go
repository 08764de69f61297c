package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/planner/plan"
)

// planOptions are what every kind of plan takes, and simulate too.
type planOptions struct {
	pins    []plan.Pin
	noFixes bool
}

func planOptionFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "pin", Usage: "want `GLOB=VERSION` at the end; it may be repeated"},
		&cli.BoolFlag{Name: "no-fixes", DisableDefaultText: true, Usage: "skip the search for fixes"},
	}
}

func parsePlanOptions(c *cli.Context) (planOptions, error) {
	o := planOptions{noFixes: c.Bool("no-fixes")}
	for _, pin := range c.StringSlice("pin") {
		packages, version, ok := strings.Cut(pin, "=")
		if !ok {
			return o, usagef("--pin takes GLOB=VERSION, not %q", pin)
		}
		o.pins = append(o.pins, plan.Pin{Packages: packages, Version: version})
	}
	return o, nil
}
