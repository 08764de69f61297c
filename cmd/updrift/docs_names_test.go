package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// TestManualGoNames holds the packages to the table of promised names in scripting.md.
func TestManualGoNames(t *testing.T) {
	_, section, _ := strings.Cut(string(must(os.ReadFile("../../docs/scripting.md"))), "## From Go")
	rows := regexp.MustCompile("(?m)^\\| `([a-z/]+)` \\|(.*)").FindAllStringSubmatch(section, -1)
	if len(rows) == 0 {
		t.Fatal("the manual promises no name")
	}
	for _, row := range rows {
		api := must(exec.Command("go", "doc", "-all", "../../"+row[1]).Output())
		for _, name := range regexp.MustCompile("`(?:([A-Z]\\w*)\\.)?([A-Z]\\w*)`").FindAllStringSubmatch(row[2], -1) {
			declaration := `(?m)^(func|type) ` + name[2] + `\b`
			if name[1] != "" {
				declaration = `(?m)^func \(\w+ \*?` + name[1] + `\) ` + name[2] + `\(`
			}
			if !regexp.MustCompile(declaration).Match(api) {
				t.Errorf("package %s lacks %s", row[1], name[0])
			}
		}
	}
}
