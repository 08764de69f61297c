package yumconf

import (
	"fmt"
	"strings"
	"testing"

	"github.com/updrift/updrift/inventory/internal/conffile"
	"github.com/updrift/updrift/inventory/internal/hostfs"
)

func read(files map[string]string) (*conffile.Settings, error) {
	return Read(hostfs.FromFiles(files), conffile.Facts{Arch: "x86_64", Releasever: func([]string) string { return "7" }})
}

func TestLimits(t *testing.T) {
	nested := map[string]string{mainFile: "[main]\ninclude=/0"}
	for i := range maxIncludeDepth + 1 {
		nested[fmt.Sprint("/", i)] = fmt.Sprint("include=/", i+1)
	}
	for name, files := range map[string]map[string]string{
		"includes":  nested,
		"lines":     {mainFile: strings.Repeat("\n", conffile.MaxLines+1)},
		"variables": {mainFile: "[main]\nexclude=" + strings.Repeat("$v ", 2000), "/etc/yum/vars/v": strings.Repeat("x", 1000)},
		"globs":     {mainFile: "[main]\nexclude=" + strings.Repeat("lib*x ", 201)},
		"words":     {mainFile: "[main]\nexclude=" + strings.Repeat("glob:/w ", 2000), "/w": strings.Repeat("x ", 1000)},
	} {
		if _, err := read(files); err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// FuzzRead checks that every exclude is a word with a position.
func FuzzRead(f *testing.F) {
	f.Add("[main]\nplugins=1\nexclude=a,b ;c\n d glob:/etc/x\n[r]\nbaseurl='http://a/$releasever b'\n", "include=yum.conf\n[DEFAULT]\ncost=1")
	f.Add("[main]\ninclude=x\nenabled=1\nlocklist=/etc/x", "plugins: yes\nreposdir=/etc\n")
	f.Fuzz(func(t *testing.T, conf, other string) {
		s, err := read(map[string]string{
			mainFile: conf, "/etc/x": other, "/etc/yum.repos.d/a.repo": other, "/etc/yum/pluginconf.d/versionlock.conf": conf,
		})
		if err != nil {
			return
		}
		for _, word := range s.Exclude {
			if word.Text == "" || strings.ContainsAny(word.Text, " ,\n") || word.At.File == "" || word.At.Line < 1 {
				t.Errorf("exclude %q", word)
			}
		}
	})
}
