package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/planner"
	"github.com/updrift/updrift/planner/plan"
)

// planSource is where the steps of a plan come from.
type planSource struct {
	// name completes "--FLAG is for ...".
	name string
	// chosen reports whether the command line asks for it.
	chosen func(*cli.Context) bool
	// flags are its own. shares names those of other sources that it takes too.
	flags  []cli.Flag
	shares []string
	// ownInventory says that it reads the inventory and the captures itself.
	ownInventory bool
	plan         func(*cli.Context, planner.Cluster, planOptions) (*plan.Plan, error)
}

// planSources lists the sources. The first that is chosen counts, and the last always is.
func planSources() []planSource {
	return []planSource{commandSource(), recipeSource(), playbookSource(), openShiftSource()}
}

// chooseSource returns the source that the command line asks for, and refuses another's flags.
func chooseSource(c *cli.Context) (planSource, error) {
	sources := planSources()
	source := sources[slices.IndexFunc(sources, func(s planSource) bool { return s.chosen(c) })]
	for _, other := range sources {
		for _, f := range other.flags {
			if name := f.Names()[0]; other.name != source.name && c.IsSet(name) && !slices.Contains(source.shares, name) {
				return source, usagef("--%s is for %s, and does not go with %s", name, other.name, source.name)
			}
		}
	}
	return source, nil
}
