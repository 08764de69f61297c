package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// flagsFirst moves a command's flags ahead of its positional arguments, since
// urfave/cli takes a flag that follows one for another argument.
func flagsFirst(app *cli.App, args []string) ([]string, error) {
	if len(args) < 3 || app.Command(args[1]) == nil {
		return args, nil
	}
	command := app.Command(args[1])
	flags, positional := slices.Clone(args[:2]), []string{"--"}
	for rest := args[2:]; len(rest) > 0; rest = rest[1:] {
		switch arg := rest[0]; {
		case arg == "--":
			return slices.Concat(flags, positional, rest[1:]), nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			positional = append(positional, arg)
		case arg == "-h" || arg == "--help":
			return []string{args[0], "help", args[1]}, nil
		case !takesValue(command, strings.TrimLeft(arg, "-")):
			flags = append(flags, arg)
		case len(rest) == 1:
			return args, usagef("%s needs a value", arg)
		default:
			flags = append(flags, arg, rest[1])
			rest = rest[1:]
		}
	}
	if len(positional) == 1 {
		return flags, nil
	}
	return append(flags, positional...), nil
}

func takesValue(command *cli.Command, name string) bool {
	return slices.ContainsFunc(command.Flags, func(f cli.Flag) bool {
		valued, ok := f.(cli.DocGenerationFlag)
		return ok && valued.TakesValue() && slices.Contains(f.Names(), name)
	})
}

// wantArgs refuses any but the named positional arguments.
func wantArgs(c *cli.Context, names ...string) error {
	switch {
	case c.NArg() > len(names):
		return usagef("unexpected argument %q", c.Args().Get(len(names)))
	case c.NArg() < len(names):
		return usagef("missing %s", strings.Join(names[c.NArg():], " and "))
	}
	return nil
}
