package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/inventory"
)

// The options of ansible-playbook that collect passes on, each with its other names.
const (
	ansibleSwitches = "become,b ask-become-pass,K ask-vault-pass,ask-vault-password ask-pass,k"
	ansibleValued   = "limit,l extra-vars,e forks,f become-user become-method become-password-file " +
		"vault-password-file,vault-pass-file vault-id user,u connection,c private-key,key-file timeout,T " +
		"connection-password-file ssh-common-args ssh-extra-args"
)

const collectHelp = `Reads, and changes nothing. The hosts need only a shell and rpm. No key or
password leaves them. Hosts that fail are named, and the others are kept.

These go to ansible-playbook, as does anything after "--":
  -l/--limit  -e/--extra-vars  -f/--forks
  -b/--become  --become-user  --become-method  -K/--ask-become-pass
  --become-password-file  --vault-password-file  --vault-id  --ask-vault-pass
  -u/--user  -c/--connection  --private-key  -T/--timeout  -k/--ask-pass
  --connection-password-file  --ssh-common-args  --ssh-extra-args

Examples:
  updrift collect -i hosts.ini -o captures --become
  updrift collect -i hosts.ini -o captures --resume
  updrift collect --script > collect.sh

Exit status:
  0  every host was captured
  1  a host was not, or updrift could not do its job
  2  wrong usage`

func collectCommand() *cli.Command {
	flags := []cli.Flag{
		&cli.StringSliceFlag{Name: "inventory", Aliases: []string{"i"}, Usage: "Ansible's `INVENTORY`", KeepSpace: true},
		&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write the capture into `DIR`"},
		&cli.BoolFlag{Name: "resume", Usage: "contact only the hosts that DIR lacks", DisableDefaultText: true},
		&cli.BoolFlag{Name: "script", Usage: "print the collector as a shell script, to be run on one host", DisableDefaultText: true},
		&cli.StringFlag{Name: "ansible-playbook", Usage: "run `PROGRAM` in place of ansible-playbook"},
	}
	for option := range strings.FieldsSeq(ansibleSwitches) {
		names := strings.Split(option, ",")
		flags = append(flags, &cli.BoolFlag{Name: names[0], Aliases: names[1:], Hidden: true})
	}
	for option := range strings.FieldsSeq(ansibleValued) {
		names := strings.Split(option, ",")
		flags = append(flags, &cli.StringSliceFlag{Name: names[0], Aliases: names[1:], Hidden: true, KeepSpace: true})
	}
	return &cli.Command{
		Name:        "collect",
		Usage:       "capture the hosts' packages and settings, through Ansible",
		UsageText:   "updrift collect -i INVENTORY -o DIR [options] [-- ANSIBLE-ARGUMENTS...]\nupdrift collect --script",
		Description: collectHelp,
		Flags:       flags,
		Action:      runCollect,
	}
}

func runCollect(c *cli.Context) error {
	if c.Bool("script") {
		return printCollector(c)
	}
	switch first := c.Args().First(); {
	case first != "" && !strings.HasPrefix(first, "-"):
		return usagef("unexpected argument %q", first)
	case !c.IsSet("inventory"):
		return usagef("name the inventory with -i")
	case c.String("output") == "":
		return usagef("name the directory for the capture with -o")
	}
	result, err := inventory.Collect(c.Context, inventory.CollectOptions{
		Dir:         c.String("output"),
		AnsibleArgs: ansibleArgs(c),
		Program:     c.String("ansible-playbook"),
		Resume:      c.Bool("resume"),
		Stdin:       os.Stdin,
		Progress:    c.App.ErrWriter,
	})
	if len(result.Captured)+len(result.Kept)+len(result.Failed) > 0 {
		printCollected(c.App.Writer, c.String("output"), result)
	}
	if err == nil && len(result.Failed) > 0 {
		var names []string
		for _, f := range result.Failed[:min(len(result.Failed), 5)] {
			names = append(names, f.Host)
		}
		if more := len(result.Failed) - len(names); more > 0 {
			names[len(names)-1] += fmt.Sprintf(" and %d more", more)
		}
		return fmt.Errorf("not captured: %s; to try only those, run the same command with --resume", strings.Join(names, ", "))
	}
	return err
}

func printCollector(c *cli.Context) error {
	if c.NArg() > 0 || c.IsSet("inventory") {
		return usagef("--script takes no inventory: the script captures the host that it runs on")
	}
	file, err := newOutputFile(c, cmp.Or(c.String("output"), standardStream), func(start []byte) bool {
		return bytes.HasPrefix(start, []byte("#!/bin/sh\n# updrift's collector."))
	})
	if err != nil {
		return err
	}
	file.mode = 0o777
	return file.write(c, func(w io.Writer) error {
		_, err := io.WriteString(w, inventory.CollectScript())
		return err
	})
}

func ansibleArgs(c *cli.Context) []string {
	var args []string
	for option := range strings.FieldsSeq("inventory " + ansibleValued) {
		name, _, _ := strings.Cut(option, ",")
		for _, value := range c.StringSlice(name) {
			args = append(args, "--"+name+"="+value)
		}
	}
	for option := range strings.FieldsSeq(ansibleSwitches) {
		if name, _, _ := strings.Cut(option, ","); c.Bool(name) {
			args = append(args, "--"+name)
		}
	}
	return append(args, c.Args().Slice()...)
}

func printCollected(w io.Writer, dir string, r inventory.Collected) {
	have := len(r.Captured) + len(r.Kept)
	fmt.Fprintf(w, "Hosts captured in %s: %d of %d", printable(dir), have, have+len(r.Failed))
	if len(r.Kept) > 0 {
		fmt.Fprintf(w, " (%d from before)", len(r.Kept))
	}
	fmt.Fprintln(w)
	for _, f := range r.Failed {
		status := "failed"
		if f.Unreachable {
			status = "unreachable"
		}
		if f.Stale {
			status += " (its earlier capture is kept)"
		}
		fmt.Fprintf(w, "  %s: %s: %s\n", printable(f.Host), status, f.Reason)
	}
}
