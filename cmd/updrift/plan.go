package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/planner"
)

func planCommand() *cli.Command {
	var own []cli.Flag
	for _, source := range planSources() {
		own = append(own, source.flags...)
	}
	return &cli.Command{
		Name:      "plan",
		Usage:     "predict a command, your own steps or playbook, or an OpenShift 3 upgrade on a fleet",
		UsageText: "updrift plan -i INVENTORY [--hosts DIR] [options] [-- yum|dnf ARGUMENTS...]",
		Description: `Replays the run's yum or dnf transactions on each host, and reports drift
against the pins, its cause, and fixes that it has proved.

Examples:
  updrift plan -i hosts.ini --hosts captures -- dnf upgrade
  updrift plan -i hosts.ini --hosts captures
  updrift plan -i hosts.ini --hosts captures -o - -o plan.json -o plan.html
  updrift plan -i hosts.ini --snapshot repos --assume-installed 3.9.83
  updrift plan -i hosts.ini --hosts captures --recipe kubeadm.yml
  updrift plan -i hosts.ini --hosts captures --playbook site.yml -e version=1.2

` + gateStatuses,
		Flags:  slices.Concat(inventoryFlags(), []cli.Flag{hostsFlag()}, planOptionFlags(), own, repoFlags(), gateFlags(), outputFlags()),
		Action: runPlan,
	}
}

func runPlan(c *cli.Context) error {
	source, err := chooseSource(c)
	if err != nil {
		return err
	}
	if !c.IsSet("inventory") && !source.ownInventory {
		return usagef("give the Ansible inventory with -i")
	}
	options, err := parsePlanOptions(c)
	if err != nil {
		return err
	}
	out, gate, err := parseOutputsAndGate(c)
	if err != nil {
		return err
	}
	var cluster planner.Cluster
	if !source.ownInventory {
		if cluster, err = loadCluster(c); err != nil {
			return err
		}
	}
	p, err := source.plan(c, cluster, options)
	if err != nil {
		return err
	}
	return gate.conclude(c, p, out)
}

func loadCluster(c *cli.Context) (cluster planner.Cluster, err error) {
	if cluster.Inventory, err = loadInventory(c); err == nil && c.IsSet("hosts") {
		cluster.Hosts, err = loadHosts(c, cluster.Inventory.Hosts())
	}
	return cluster, err
}
