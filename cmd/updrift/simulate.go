package main

import (
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner"
	"github.com/updrift/updrift/planner/plan"
)

func simulateCommand() *cli.Command {
	return &cli.Command{
		Name:      "simulate",
		Usage:     "predict one yum command on one host",
		UsageText: "updrift simulate --host PATH [options] -- YUM-ARGUMENTS...",
		Description: `Resolves a command as yum 3.4.3 would, away from the host. A command can be
pasted whole after the --. With --pin it is a check for drift.

Examples:
  updrift simulate --host captures/node1 --snapshot repos -- yum -y update
  updrift simulate --host rpm-qa.txt --repo k8s=mirror/k8s \
      --pin 'kube*=1.19.16' -- install kubeadm-1.19.16

` + strings.Replace(gateStatuses, "findings at", "yum would fail, a pin drifts, or other findings at", 1),
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "host", TakesFile: true, Usage: "read the host from `PATH`: a capture, a sosreport or a list of packages"},
			&cli.StringSliceFlag{Name: "pin", Usage: "want `GLOB=VERSION` at the end; it may be repeated"},
			&cli.BoolFlag{Name: "trace", DisableDefaultText: true, Usage: "print the resolver's steps in yum's own line format"},
			noFixesFlag(),
		}, repoFlags(), gateFlags(), outputFlags()),
		Action: runSimulate,
	}
}

func runSimulate(c *cli.Context) error {
	switch {
	case !c.IsSet("host"):
		return usagef("give the host with --host")
	case !c.Args().Present():
		return usagef("give yum's arguments after --, as in: -- install NAME")
	}
	command := c.Args().Slice()
	// A whole command in quotes. As one argument it would name no verb.
	if words, err := shellquote.Split(command[0]); err == nil && len(command) == 1 {
		command = words
	}
	o := planner.SimulateOptions{Trace: c.Bool("trace"), NoFixes: c.Bool("no-fixes")}
	for _, pin := range c.StringSlice("pin") {
		packages, version, ok := strings.Cut(pin, "=")
		if !ok {
			return usagef("--pin takes GLOB=VERSION, not %q", pin)
		}
		o.Pins = append(o.Pins, plan.Pin{Packages: packages, Version: version})
	}
	out, err := parseOutputs(c)
	if err != nil {
		return err
	}
	gate, err := parseGate(c)
	if err != nil {
		return err
	}
	host, err := inventory.LoadHost(c.String("host"))
	if err != nil {
		return err
	}
	repos, err := loadRepos(c, planner.Definitions(map[string]*inventory.Host{host.Name: host}, command))
	if err != nil {
		return err
	}
	p, err := planner.Simulate(c.Context, host, repos, command, o)
	if err != nil {
		return err
	}
	return gate.conclude(c, p, out)
}
