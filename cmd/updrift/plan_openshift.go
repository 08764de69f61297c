package main

import (
	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner"
	"github.com/updrift/updrift/planner/plan"
)

const openShiftCategory = "OpenShift"

func openShiftSource() planSource {
	return planSource{
		name:   "OpenShift's playbooks",
		chosen: func(*cli.Context) bool { return true },
		flags: []cli.Flag{
			&cli.StringFlag{Name: "to", Category: openShiftCategory, Usage: "upgrade to `RELEASE` (default: the one that the pins name)"},
			&cli.StringFlag{Name: "playbook", Category: openShiftCategory, Usage: "replay `NAME`: upgrade (the default), control-plane or nodes; or your own FILE.yml", TakesFile: true},
			&cli.StringFlag{Name: "installer", Category: openShiftCategory, Usage: "assume openshift-ansible `VERSION` (default: the release's last)"},
			&cli.StringFlag{Name: "assume-installed", Category: openShiftCategory, Usage: "take each host with no capture for a stock install of `VERSION`"},
			&cli.StringFlag{Name: "nodes", Category: openShiftCategory, TakesFile: true, Usage: "read live labels from `FILE`, the output of oc get nodes"},
			&cli.BoolFlag{Name: "check-registry", Category: openShiftCategory, DisableDefaultText: true, Usage: "ask the registry whether each image exists"},
			&cli.StringSliceFlag{Name: "insecure-registry", Category: openShiftCategory, Usage: "let it ask `HOST` over plain http, or with any certificate"},
		},
		plan: planUpgrade,
	}
}

func planUpgrade(c *cli.Context, cluster planner.Cluster, given planOptions) (_ *plan.Plan, err error) {
	if c.Bool("check-registry") && c.Bool("offline") {
		return nil, usagef("--check-registry needs the network, and does not go with --offline")
	}
	o := planner.UpgradeOptions{
		To: c.String("to"), Playbook: c.String("playbook"), Installer: c.String("installer"),
		AssumeInstalled: c.String("assume-installed"), Pins: given.pins, ReadTasks: inventory.LoadTaskFile, NoFixes: given.noFixes, Window: given.window,
	}
	if c.IsSet("nodes") {
		if o.Nodes, err = inventory.LoadNodes(c.String("nodes")); err != nil {
			return nil, err
		}
	}
	if c.Bool("check-registry") {
		if o.Registry, err = openRegistry(c); err != nil {
			return nil, err
		}
	}
	if cluster.Repos, err = loadRepos(c, planner.Definitions(cluster.Hosts)); err != nil {
		return nil, err
	}
	return planner.Upgrade(c.Context, cluster, o)
}
