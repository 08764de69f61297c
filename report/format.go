package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Format is a way of writing a report.
type Format string

// The formats.
const (
	Table    Format = "table"    // for a terminal
	JSON     Format = "json"     // the document itself; the only form that can be read back
	YAML     Format = "yaml"     // the same data as JSON
	Text     Format = "text"     // a ServiceNow work note
	Markdown Format = "markdown" // a GitHub or GitLab comment
	Jira     Format = "jira"     // Jira's wiki markup
	HTML     Format = "html"     // one self-contained page
	JUnit    Format = "junit"    // test results for CI
)

// Formats returns every format.
func Formats() []Format { return []Format{Table, JSON, YAML, Text, Markdown, Jira, HTML, JUnit} }

// ParseFormat returns the format of that name, in any case.
func ParseFormat(name string) (Format, error) {
	f := Format(strings.ToLower(name))
	if !slices.Contains(Formats(), f) {
		return "", unknownFormat(name)
	}
	return f, nil
}

// FormatOf returns the format that a file's extension stands for, if any.
func FormatOf(path string) (Format, bool) {
	f, ok := map[string]Format{
		".json": JSON, ".yaml": YAML, ".yml": YAML, ".txt": Text, ".md": Markdown,
		".jira": Jira, ".html": HTML, ".htm": HTML, ".xml": JUnit,
	}[strings.ToLower(filepath.Ext(path))]
	return f, ok
}

func unknownFormat(name string) error {
	var names []string
	for _, f := range Formats() {
		names = append(names, string(f))
	}
	return fmt.Errorf("unknown format %q; choose from %s", name, strings.Join(names, ", "))
}
