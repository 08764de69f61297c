package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// helpOption is a flag as the help, the man page and the completions present it.
type helpOption struct {
	// Names have their dashes, and the shortest is first.
	Names []string
	// Value is the placeholder, such as FILE. It is empty for a switch.
	Value string
	Usage string
	// Notes give the default and the environment variable.
	Notes string
}

// optionGroup is the options of one category.
type optionGroup struct {
	title   string
	options []helpOption
}

// commonOptions lead the help of a command with more than a screen of options, in this order.
var commonOptions = []string{"inventory", "hosts", "host", "before", "check", "snapshot", "recipe", "playbook", "pin", "output", "verbose", "fail-on"}

const manyOptions = 16

// optionGroups keeps the order in which the flags are defined, with the common
// and the uncategorised ones first.
func optionGroups(flags []cli.Flag) []optionGroup {
	groups := []optionGroup{{title: "Options"}}
	if len(flags) > manyOptions {
		groups[0].title = "Common options"
		flags = slices.Clone(flags)
		slices.SortStableFunc(flags, func(a, b cli.Flag) int { return commonRank(a) - commonRank(b) })
	}
	for _, f := range flags {
		flag, ok := f.(interface {
			cli.DocGenerationFlag
			cli.CategorizableFlag
		})
		if !ok || !flag.IsVisible() {
			continue
		}
		title := cmp.Or(flag.GetCategory(), groups[0].title)
		if len(flags) > manyOptions && commonRank(f) < len(commonOptions) {
			title = groups[0].title
		}
		at := slices.IndexFunc(groups, func(g optionGroup) bool { return g.title == title })
		if at < 0 {
			at, groups = len(groups), append(groups, optionGroup{title: title})
		}
		groups[at].options = append(groups[at].options, optionOf(flag))
	}
	return groups
}

func commonRank(f cli.Flag) int {
	if i := slices.Index(commonOptions, f.Names()[0]); i >= 0 {
		return i
	}
	return len(commonOptions)
}

func optionOf(flag cli.DocGenerationFlag) helpOption {
	o := helpOption{Usage: strings.ReplaceAll(flag.GetUsage(), "`", "")}
	for _, name := range flag.Names() {
		o.Names = append(o.Names, "--"[:min(len(name), 2)]+name)
	}
	slices.SortStableFunc(o.Names, func(a, b string) int { return len(a) - len(b) })
	if !flag.TakesValue() {
		return o
	}
	o.Value = "VALUE"
	if parts := strings.Split(flag.GetUsage(), "`"); len(parts) > 2 {
		o.Value = parts[1]
	}
	if text := strings.Trim(flag.GetDefaultText(), `"`); text != "" {
		o.Notes = fmt.Sprintf(" (default: %s)", text)
	}
	for _, variable := range flag.GetEnvVars() {
		o.Notes += fmt.Sprintf(" [$%s]", variable)
	}
	return o
}

// label is the option as it is typed: "-o, --output FILE".
func (o helpOption) label() string {
	return strings.TrimSpace(strings.Join(o.Names, ", ") + " " + o.Value)
}

// synopsis returns the ways to call a command, one a line.
func synopsis(c *cli.Command) string {
	if c.UsageText != "" {
		return c.UsageText
	}
	words := strings.Fields("updrift " + c.Name + " " + c.ArgsUsage)
	if len(c.VisibleFlags()) > 1 { // all have --help
		words = append(words, "[options]")
	}
	return strings.Join(words, " ")
}
