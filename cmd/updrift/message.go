package main

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/repo"
)

// urlInText matches a URL in a sentence: also one whose password has spaces, and one that
// lost a slash by being taken for a path. Digits after the first colon may be a port.
var urlInText = regexp.MustCompile(`(?i)\b[a-z][a-z0-9+.-]+://?(?:[^\s/:@"]*:\d*[^\d\s/"@:,;)][^\n@]*@)?[^\s"]*[^\s"':,;.)]`)

// printable is applied to every error and warning. It keeps a URL's credentials out of
// the log, and users' text from driving the terminal.
func printable(s string) string {
	s = urlInText.ReplaceAllStringFunc(s, func(url string) string { return repo.NewURL(url).String() })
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
