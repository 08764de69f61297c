package main

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/planner"
	"github.com/updrift/updrift/planner/plan"
)

// planOptions are what every kind of plan takes, and simulate too.
type planOptions struct {
	pins    []plan.Pin
	noFixes bool
	window  planner.Window
}

const windowCategory = "Patch window"

func planOptionFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "pin", Usage: "want `GLOB=VERSION` at the end; it may be repeated"},
		&cli.BoolFlag{Name: "no-fixes", DisableDefaultText: true, Usage: "skip the search for fixes"},
		&cli.StringFlag{Name: "like", Category: windowCategory, TakesFile: true, Usage: "want the end of the saved plan `FILE`, as of staging"},
		&cli.BoolFlag{Name: "exact", Category: windowCategory, DisableDefaultText: true, Usage: "add commands that name every build"},
		&cli.BoolFlag{Name: "backout", Category: windowCategory, DisableDefaultText: true, Usage: "add commands that lead back to the start"},
	}
}

func parsePlanOptions(c *cli.Context) (planOptions, error) {
	o := planOptions{noFixes: c.Bool("no-fixes"), window: planner.Window{Exact: c.Bool("exact"), Backout: c.Bool("backout")}}
	for _, pin := range c.StringSlice("pin") {
		packages, version, ok := strings.Cut(pin, "=")
		if !ok {
			return o, usagef("--pin takes GLOB=VERSION, not %q", pin)
		}
		o.pins = append(o.pins, plan.Pin{Packages: packages, Version: version})
	}
	if !c.IsSet("like") {
		return o, nil
	}
	var err error
	if o.window.Like, err = readPlan(c.String("like")); err != nil {
		return o, err
	}
	// Of the end alone, so that a plan made again with the same end changes nothing.
	sum := sha256.New()
	for i := range o.window.Like.Groups {
		fmt.Fprintln(sum, o.window.Like.End(&o.window.Like.Groups[i]))
	}
	o.window.LikeInput = plan.Input{Kind: plan.InputLike, Name: c.String("like"), Checksum: fmt.Sprintf("sha256:%x", sum.Sum(nil))}
	return o, nil
}
