package main

import (
	"regexp"
	"runtime/debug"
	"strings"
)

// release is the version of this source. The Makefile reads it from here.
const release = "1.1.0"

// version is set by the linker: -X main.version=1.2.3.
var version string

// untagged matches the end of the pseudo-version that Go gives a commit with no tag.
var untagged = regexp.MustCompile(`\d{14}-([0-9a-f]{12})(\+dirty)?$`)

func currentVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		return versionOfModule(info.Main.Version)
	}
	return release
}

// versionOfModule names a build by its tag, or else by the release and the commit.
func versionOfModule(module string) string {
	if commit := untagged.FindStringSubmatch(module); commit != nil {
		return release + "+" + commit[1] + strings.Replace(commit[2], "+", ".", 1)
	}
	if tag, ok := strings.CutPrefix(module, "v"); ok {
		return tag
	}
	return release
}
