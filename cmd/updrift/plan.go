package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
)

const (
	openShiftCategory = "OpenShift"
	recipeCategory    = "Your own yum steps"
)

func planCommand() *cli.Command {
	return &cli.Command{
		Name:      "plan",
		Usage:     "predict an OpenShift 3 upgrade, or your own yum steps, on a cluster",
		UsageText: "updrift plan -i INVENTORY [--hosts DIR] [options]",
		Description: `Replays the upgrade's yum transactions on each host, offline, and reports drift
against the pins, its cause, and fixes that it has proved.

Examples:
  updrift plan -i hosts.ini --hosts captures
  updrift plan -i hosts.ini --hosts captures -o - -o plan.json -o plan.html
  updrift plan -i hosts.ini --snapshot repos --assume-installed 3.9.83
  updrift plan -i hosts.ini --hosts captures --recipe kubeadm.yml

` + gateStatuses,
		Flags: slices.Concat(inventoryFlags(), []cli.Flag{
			hostsFlag(),
			noFixesFlag(),
			&cli.StringFlag{Name: "to", Category: openShiftCategory, Usage: "upgrade to `RELEASE` (default: the one that the pins name)"},
			&cli.StringFlag{Name: "playbook", Category: openShiftCategory, Usage: "replay `NAME`: upgrade (the default), control-plane or nodes"},
			&cli.StringFlag{Name: "installer", Category: openShiftCategory, Usage: "assume openshift-ansible `VERSION` (default: the release's last)"},
			&cli.StringFlag{Name: "assume-installed", Category: openShiftCategory, Usage: "take each host with no capture for a stock install of `VERSION`"},
			&cli.StringFlag{Name: "nodes", Category: openShiftCategory, TakesFile: true, Usage: "read live labels from `FILE`, the output of oc get nodes"},
			&cli.BoolFlag{Name: "check-registry", Category: openShiftCategory, DisableDefaultText: true, Usage: "ask the registry whether each image exists"},
			&cli.StringFlag{Name: "recipe", Category: recipeCategory, TakesFile: true, Usage: "replay the steps and pins in `FILE`, in place of a playbook"},
			&cli.BoolFlag{Name: "new-host", Category: recipeCategory, DisableDefaultText: true, Usage: "also plan a host that has none of the pinned packages"},
		}, repoFlags(), gateFlags(), outputFlags()),
		Action: runPlan,
	}
}

func noFixesFlag() cli.Flag {
	return &cli.BoolFlag{Name: "no-fixes", DisableDefaultText: true, Usage: "skip the search for fixes"}
}

func runPlan(c *cli.Context) error {
	if err := checkPlanFlags(c); err != nil {
		return err
	}
	out, err := parseOutputs(c)
	if err != nil {
		return err
	}
	gate, err := parseGate(c)
	if err != nil {
		return err
	}
	var cluster planner.Cluster
	if cluster.Inventory, err = loadInventory(c); err != nil {
		return err
	}
	if c.IsSet("hosts") {
		if cluster.Hosts, err = loadHosts(c, cluster.Inventory.Hosts()); err != nil {
			return err
		}
	}
	makePlan := planUpgrade
	if c.IsSet("recipe") {
		makePlan = planRecipe
	}
	p, err := makePlan(c, cluster)
	if err != nil {
		return err
	}
	return gate.conclude(c, p, out)
}

func checkPlanFlags(c *cli.Context) error {
	for _, name := range []string{"to", "playbook", "installer", "assume-installed", "nodes", "check-registry"} {
		if c.IsSet(name) && c.IsSet("recipe") {
			return usagef("--%s is for OpenShift's playbooks, and does not go with --recipe", name)
		}
	}
	switch {
	case !c.IsSet("inventory"):
		return usagef("give the Ansible inventory with -i")
	case c.Bool("new-host") && !c.IsSet("recipe"):
		return usagef("--new-host goes with --recipe")
	case c.Bool("check-registry") && c.Bool("offline"):
		return usagef("--check-registry needs the network, and does not go with --offline")
	}
	return wantArgs(c)
}

func planUpgrade(c *cli.Context, cluster planner.Cluster) (_ *plan.Plan, err error) {
	o := planner.UpgradeOptions{
		To: c.String("to"), Playbook: c.String("playbook"), Installer: c.String("installer"),
		AssumeInstalled: c.String("assume-installed"), NoFixes: c.Bool("no-fixes"),
	}
	if c.IsSet("nodes") {
		if o.Nodes, err = inventory.LoadNodes(c.String("nodes")); err != nil {
			return nil, err
		}
	}
	if c.Bool("check-registry") {
		o.Registry = repo.NewRegistry()
	}
	if cluster.Repos, err = loadRepos(c, planner.Definitions(cluster.Hosts)); err != nil {
		return nil, err
	}
	return planner.Upgrade(c.Context, cluster, o)
}

func planRecipe(c *cli.Context, cluster planner.Cluster) (*plan.Plan, error) {
	recipe, err := inventory.LoadRecipe(c.String("recipe"))
	if err != nil {
		return nil, err
	}
	var commands [][]string
	for _, step := range recipe.Steps {
		commands = append(commands, step.Args)
	}
	if cluster.Repos, err = loadRepos(c, planner.Definitions(cluster.Hosts, commands...)); err != nil {
		return nil, err
	}
	return planner.Recipe(c.Context, cluster, recipe, planner.RecipeOptions{NewHost: c.Bool("new-host"), NoFixes: c.Bool("no-fixes")})
}
