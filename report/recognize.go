package report

import (
	"regexp"
	"strings"

	"github.com/updrift/updrift/report/internal/markup"
)

// openings are how the reports of every release start.
var openings = []string{
	`\{\s*"format_version": ?"\d+\.\d+",\s*"kind":`,
	`format_version: "\d+\.\d+"\nkind: `,
	regexp.QuoteMeta(markup.YAMLHead),
	// An inspection, as JSON and for people.
	`\{\n  "groups": \{\n(?s:.*)    "all": \[|\{\n  "checksum": "\w+",\n  "packages": \[|\{\n  "packages": \[(?:\]|\n    "[^"]+-\d+:)`,
	`(?:## |h2\. )?updrift (?:downloads|inspect (?:inventory|repo|host))\n`,
	// A verdict, or the resolver's trace that may come before it.
	`(?:## |h2\. )?(?:CLEAN|DRIFT|FAILS|UNSAFE|UNKNOWN|SAME|CHANGED|BETTER|WORSE|NO WORSE|MATCHES|DIFFERS|COMPLETE|MISSING)(?: with \d+ \w+)?: [A-Z]`,
	`--+> (?:Running transaction check|Package |Starting dependency resolution)`,
	`<!DOCTYPE html>\n(?s:.*)<title>[^<]*updrift(?: inspect)?</title>`,
	`<\?xml [^>]*>\n<testsuites(?:><testsuite)? name="updrift`,
}

// Recognize reports whether the start of a file is that of a report.
func Recognize(start []byte) bool {
	return regexp.MustCompile(`\A(?:` + strings.Join(openings, "|") + `)`).Match(start)
}
