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
		case flagOf(command, arg) == nil:
			return args, unknownOption(command, arg)
		case strings.Contains(arg, "=") || !takesValue(flagOf(command, arg)):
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

func optionName(arg string) string {
	name, _, _ := strings.Cut(arg, "=")
	return name
}

func flagOf(command *cli.Command, arg string) cli.Flag {
	for _, f := range command.Flags {
		if slices.Contains(f.Names(), strings.TrimLeft(optionName(arg), "-")) {
			return f
		}
	}
	return nil
}

func takesValue(f cli.Flag) bool {
	valued, ok := f.(cli.DocGenerationFlag)
	return ok && valued.TakesValue()
}

// unknownOption names the option as it was typed, and the likely way out.
func unknownOption(command *cli.Command, arg string) error {
	hint := ""
	switch name := optionName(arg); {
	case command.Name == "simulate" || command.Name == "plan" && !strings.Contains("ileo", strings.TrimLeft(name[:2], "-")):
		hint = "; yum's and dnf's own options go after --"
	case command.Name == "collect":
		hint = "; Ansible's other options go after --"
	case len(name) > 2 && flagOf(command, name[:2]) != nil && takesValue(flagOf(command, name[:2])):
		arg, hint = name[:2]+"...", "; put a space between "+name[:2]+" and its value"
	}
	return usagef("%s has no option %s%s", command.Name, optionName(arg), hint)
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
