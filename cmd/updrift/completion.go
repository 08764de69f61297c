package main

import (
	"embed"
	"slices"
	"strings"
	"text/template"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/fixtures"
	"github.com/updrift/updrift/report"
)

//go:embed completion/*.tmpl
var completionTemplates embed.FS

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print the completion script for a shell",
		ArgsUsage: "bash|zsh|fish",
		Description: `Examples:
  updrift completion bash > /etc/bash_completion.d/updrift
  updrift completion zsh > "${fpath[1]}/_updrift"
  updrift completion fish > ~/.config/fish/completions/updrift.fish

` + plainStatuses,
		Action: runCompletion,
	}
}

func runCompletion(c *cli.Context) error {
	if err := wantArgs(c, c.Command.ArgsUsage); err != nil {
		return err
	}
	shell := c.Args().First()
	if !slices.Contains(firstArguments(c.App, c.Command), shell) {
		return usagef("there is no completion for %q; name bash, zsh or fish", shell)
	}
	script, err := template.New(shell+".tmpl").Funcs(template.FuncMap{
		"join":    strings.Join,
		"choices": choices,
		"first":   func(command *cli.Command) []string { return firstArguments(c.App, command) },
		"options": func(flags []cli.Flag) (all []helpOption) {
			for _, group := range optionGroups(flags) {
				all = append(all, group.options...)
			}
			return all
		},
		// quoted is for the inside of single quotes, in all three shells.
		"quoted":    strings.NewReplacer("'", `'\''`).Replace,
		"bracketed": strings.NewReplacer("[", `\[`, "]", `\]`, ":", `\:`).Replace,
	}).ParseFS(completionTemplates, "completion/"+shell+".tmpl")
	if err != nil {
		return err
	}
	return script.Execute(c.App.Writer, c.App)
}

// choices returns the values of an option that takes one of a few, which its
// usage spells out.
func choices(o helpOption) []string {
	var known []string
	switch o.Names[len(o.Names)-1] {
	case "--format":
		for _, format := range report.Formats() {
			known = append(known, string(format))
		}
	case "--fail-on":
		known = []string{"error", "warning", "never"}
	case "--playbook":
		known = []string{"upgrade", "control-plane", "nodes"}
	}
	return slices.DeleteFunc(known, func(value string) bool { return !strings.Contains(o.Usage, value) })
}

// firstArguments returns the words that a command takes first, if there is a list of them.
func firstArguments(app *cli.App, c *cli.Command) (words []string) {
	switch first, _, _ := strings.Cut(c.ArgsUsage, " "); {
	case strings.Contains(first, "|"):
		return strings.Split(first, "|")
	case c.Name == "example":
		for _, e := range fixtures.Examples() {
			words = append(words, e.Name)
		}
	case c.Name == "help":
		for _, command := range app.Commands {
			words = append(words, command.Name)
		}
	}
	return words
}
