package main

import (
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/report"
)

func inspectCommand() *cli.Command {
	return &cli.Command{
		Name:      "inspect",
		Usage:     "show what updrift reads from an inventory, a repository or a host",
		ArgsUsage: "inventory|repo|host PATH",
		Description: `inventory  groups, and variables with types and lines; PATH may repeat
repo       the packages of a repository's directory or URL
host       packages and yum settings of a capture, sosreport or list

Secrets are masked unless --show-secrets is given.

Examples:
  updrift inspect inventory hosts.ini
  updrift inspect repo repos/rhel-7-server-rpms --format json
  updrift inspect host captures/node1.example.com

` + plainStatuses,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringSliceFlag{Name: "extra-vars", Aliases: []string{"e"}, KeepSpace: true, Usage: "set `KEY=VALUE`, JSON or @FILE over the inventory"},
			&cli.StringSliceFlag{Name: "vault-password-file", TakesFile: true, KeepSpace: true, EnvVars: []string{"ANSIBLE_VAULT_PASSWORD_FILE"},
				Usage: "read a vault password from `FILE`"},
			&cli.BoolFlag{Name: "show-secrets", DisableDefaultText: true, Usage: "print the inventory's passwords, keys and vault contents"},
		}, fetchFlags(), outputFlags()),
		Action: runInspect,
	}
}

func runInspect(c *cli.Context) error {
	kind, paths := c.Args().First(), c.Args().Tail()
	read := map[string]func(*cli.Context, []string) (report.Inspection, error){
		"inventory": inspectInventory,
		"repo":      inspectRepo,
		"host":      inspectHost,
	}[kind]
	switch {
	case read == nil:
		return usagef("say what to inspect: inventory, repo or host")
	case len(paths) == 0 || len(paths) > 1 && kind != "inventory":
		return usagef("inspect %s takes one PATH", kind)
	}
	out, err := parseOutputs(c)
	if err != nil {
		return err
	}
	found, err := read(c, paths)
	if err != nil {
		return err
	}
	found.Subject = kind
	return out.write(c, func(w io.Writer, f report.Format, o report.Options) error { return report.Inspect(w, found, f, o) })
}
