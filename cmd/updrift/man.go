package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

func manCommand() *cli.Command {
	return &cli.Command{
		Name:  "man",
		Usage: "print the man page",
		Description: `Example:
  updrift man > /usr/local/share/man/man1/updrift.1

` + plainStatuses,
		Action: func(c *cli.Context) error {
			if err := wantArgs(c); err != nil {
				return err
			}
			_, err := fmt.Fprint(c.App.Writer, manPage(c.App))
			return err
		},
	}
}

// manIndent is the left margin that man gives a section.
const manIndent = 7

const manEnvironment = `.SH ENVIRONMENT
.TP
.B UPDRIFT_CACHE_DIR
Where parsed metadata is cached.
The default is updrift in the user's cache directory.
.TP
.B NO_COLOR
Turns colour off when it is not empty.
.SH SEE ALSO
.BR yum (8),
.BR dnf (8),
.BR ansible\-playbook (1)
`

// manPage has no date, so that its bytes depend on the source alone.
func manPage(app *cli.App) string {
	var b strings.Builder
	fmt.Fprintf(&b, ".TH UPDRIFT 1 \"\" \"updrift %s\" \"User Commands\"\n.nh\n.ad l\n", roff(currentVersion()))
	fmt.Fprintf(&b, ".SH NAME\nupdrift \\- %s\n.SH SYNOPSIS\n%s\n", roff(app.Usage), roff(app.UsageText))
	b.WriteString(".SH DESCRIPTION\n" + manText(app.Description) + manOptions(app.Flags) + ".SH COMMANDS\n")
	for _, c := range app.Commands {
		fmt.Fprintf(&b, ".SS updrift %s\n%s.\n", c.Name, roff(strings.ToUpper(c.Usage[:1])+c.Usage[1:]))
		b.WriteString(manVerbatim(synopsis(c)) + manText(c.Description) + manNetwork(c) + manOptions(c.Flags))
	}
	return strings.ReplaceAll(b.String()+manEnvironment, ".SH DESCRIPTION\n.PP\n", ".SH DESCRIPTION\n")
}

// manText fills prose, and keeps the layout of a paragraph that is indented
// or aligned with runs of spaces.
func manText(description string) string {
	var b strings.Builder
	for paragraph := range strings.SplitSeq(description, "\n\n") {
		if strings.Contains(paragraph, "  ") {
			b.WriteString(manVerbatim(paragraph))
		} else {
			b.WriteString(".PP\n" + roff(paragraph) + "\n")
		}
	}
	return b.String()
}

func manNetwork(c *cli.Command) string {
	if note := networkNote(c); note != "" {
		return manText("Network: " + note)
	}
	return ""
}

// manVerbatim moves a wide block left, so that it fits 80 columns here too.
func manVerbatim(text string) string {
	if slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool { return len(line) > helpWidth-manIndent }) {
		return ".PP\n.RS -4\n.nf\n" + roff(text) + "\n.fi\n.RE\n"
	}
	return ".PP\n.nf\n" + roff(text) + "\n.fi\n"
}

func manOptions(flags []cli.Flag) string {
	var b strings.Builder
	for _, group := range optionGroups(flags) {
		fmt.Fprintf(&b, ".PP\n%s:\n", roff(group.title))
		for _, o := range group.options {
			fmt.Fprintf(&b, ".TP\n\\fB%s\\fR\n%s\n", roff(o.label()), roff(o.Usage+o.Notes))
		}
	}
	return b.String()
}

// roff escapes text, and keeps its hyphens and quotes as a shell needs them.
func roff(text string) string {
	escaped := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "~", `\(ti`, "\n.", "\n\\&.").Replace("\n" + text)
	return escaped[1:]
}
