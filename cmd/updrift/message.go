package main

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/repo"
)

// printable is applied to every error and warning. It keeps a URL's credentials out of
// the log, and users' text from driving the terminal.
func printable(s string) string {
	s = repo.MaskSecrets(s)
	return strings.Map(func(r rune) rune {
		if r != '\n' && !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// warn prints a line on standard error.
func warn(c *cli.Context, message string) {
	fmt.Fprintf(c.App.ErrWriter, "updrift: warning: %s\n", printable(message))
}
