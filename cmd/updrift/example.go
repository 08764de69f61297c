package main

import (
	"cmp"
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/fixtures"
)

func exampleCommand() *cli.Command {
	return &cli.Command{
		Name:      "example",
		Usage:     "list the bundled example clusters, or write one out",
		ArgsUsage: "[NAME]",
		Description: `With a name, writes that example's inventory, hosts and repositories into a new
or empty directory, and prints the command that plans it.

Examples:
  updrift example
  updrift example pinned-upgrade -o demo

` + plainStatuses,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write into `DIR`", DefaultText: "the example's name"},
		},
		Action: runExample,
	}
}

func runExample(c *cli.Context) error {
	examples := fixtures.Examples()
	if !c.Args().Present() && !c.IsSet("output") {
		table := tabwriter.NewWriter(c.App.Writer, 0, 0, 2, ' ', 0)
		for _, e := range examples {
			fmt.Fprintf(table, "%s\t%s\n", e.Name, e.Summary)
		}
		return table.Flush()
	}
	if err := wantArgs(c, "NAME"); err != nil {
		return err
	}
	at := slices.IndexFunc(examples, func(e fixtures.Example) bool { return e.Name == c.Args().First() })
	if at < 0 {
		return usagef("there is no example %q; 'updrift example' lists them", c.Args().First())
	}
	e := examples[at]
	dir := cmp.Or(c.String("output"), e.Name)
	if err := fixtures.Write(e.Name, dir); err != nil {
		return err
	}
	next := fmt.Sprintf("%s.\n\nPlan it:\n  cd %s\n  updrift plan %s\n", e.Summary, printable(shellquote.Join(dir)), shellquote.Join(e.Args...))
	if e.Control != nil {
		next += fmt.Sprintf("\nThen plan it with the fault cured:\n  updrift plan %s\n", shellquote.Join(e.Control...))
	}
	_, err := fmt.Fprint(c.App.Writer, next)
	return err
}
