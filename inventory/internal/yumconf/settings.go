// Package yumconf reads a host's yum configuration as RHEL 7's yum 3.4.3 does:
// yum.conf, the repositories, the variables and the plugins.
package yumconf

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/internal/hostfs"
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/repo"
)

const mainFile = "/etc/yum.conf"

// Facts are what yum learns from the installed packages.
type Facts struct {
	Arch, BaseArch string
	// Releasever returns $releasever, given distroverpkg, or "" if no package tells.
	Releasever func(distroverpkg []string) string
}

// Key names an option of [main] or of a repository. That of a plugin's switch is {"main", PLUGIN}.
type Key struct{ Section, Option string }

// Settings is a host's yum configuration.
type Settings struct {
	pkgconf.Config
	Repos     []repo.Definition
	Positions map[Key]repo.Position

	ReposUnknown bool // no directory of repositories was captured
	Stock        bool // there is no yum.conf
	// Unusual says that something was read that Fingerprint does not cover.
	Unusual bool
	Gaps    []pkgconf.Gap
	Notes   []string
}

type reader struct {
	// pluginsInDoubt is set where a captured yum.conf does not say whether plugins load.
	pluginsInDoubt bool

	Settings
	tree                   *hostfs.Tree
	lines, words, expanded int // counted against the limits
	said                   map[string]bool
}

// Read returns the configuration in a host's files. What yum itself would refuse is an error.
func Read(tree *hostfs.Tree, facts Facts) (*Settings, error) {
	r := &reader{tree: tree, said: map[string]bool{}}
	r.Positions = map[Key]repo.Position{}
	vars, err := r.variables()
	if err != nil {
		return nil, err
	}
	main := &values{r: r}
	file := r.mainFile()
	if r.Stock = file == ""; r.Stock {
		r.note("no yum.conf was captured, so RHEL 7's stock settings are assumed")
	} else {
		// Yum reads [main] before it knows $releasever and $basearch.
		ini, err := r.parse(file, vars)
		if err != nil {
			return nil, err
		}
		main.section = ini.byName["main"]
	}
	r.readMain(main)
	r.locate("main", main.section)
	r.addBuiltins(vars, main, facts)
	if err := r.readPlugins(main, vars); err != nil {
		return nil, err
	}
	if err := r.readRepos(file, main, vars); err != nil {
		return nil, err
	}
	if r.words > maxWords {
		return nil, fmt.Errorf("yum's lists hold more than the limit of %d words", maxWords)
	}
	if r.lines > maxLines { // in a file whose errors yum passes over
		return nil, fmt.Errorf("yum's configuration is longer than the limit of %d lines", maxLines)
	}
	return &r.Settings, main.err
}

// mainFile returns yum's configuration file, or "" if there is none.
func (r *reader) mainFile() string {
	for _, name := range []string{"/etc/yum/yum.conf", mainFile} {
		if r.exists(name) {
			return name
		}
	}
	return ""
}

func (r *reader) readMain(main *values) {
	r.Exclude = main.words("exclude", "")
	r.Obsoletes = main.boolean("obsoletes", true)
	r.InstallOnly = main.strings("installonlypkgs", strings.Join(pkgconf.YumDefaults().InstallOnly, " "))
	r.Protected = main.strings("protected_packages", "yum glob:/etc/yum/protected.d/*.conf")
	r.Plugins = main.boolean("plugins", true)
	_, stated := main.get("plugins")
	r.pluginsInDoubt = !stated && !r.Stock
	if limit := main.str("installonly_limit", ""); limit != "0" && limit != "<off>" {
		if r.InstallOnlyLimit = main.integer("installonly_limit", 3); r.InstallOnlyLimit < 2 {
			main.fail("installonly_limit", "0, or at least 2")
		}
	}
	if r.MultilibPolicy = pkgconf.MultilibPolicy(main.str("multilib_policy", "best")); r.MultilibPolicy != pkgconf.MultilibBest && r.MultilibPolicy != pkgconf.MultilibAll {
		main.fail("multilib_policy", "best or all")
	}
	r.checkFixed(main, "main")
	if flags := main.strings("tsflags", ""); slices.Contains(flags, "test") || slices.Contains(flags, "noscripts") {
		r.unmodelled(main, "tsflags")
	}
}

// variables returns the first line of each file in /etc/yum/vars. Yum passes over links.
func (r *reader) variables() (map[string]string, error) {
	files, err := r.glob("/etc/yum/vars/*")
	vars := map[string]string{}
	for _, file := range files {
		if r.tree.IsLink(file) {
			continue
		}
		content, err := r.text(file)
		if err != nil {
			return nil, err
		}
		line, _, _ := strings.Cut(content, "\n")
		vars[strings.TrimPrefix(file, "/etc/yum/vars/")] = strings.TrimSpace(line)
	}
	return vars, err
}

func (r *reader) addBuiltins(vars map[string]string, main *values, facts Facts) {
	distroverpkg := main.strings("distroverpkg", "system-release(releasever) redhat-release")
	if slices.ContainsFunc(distroverpkg, func(name string) bool { return !strings.Contains(name, "-release") }) {
		r.Unusual = true
	}
	for name, value := range map[string]string{
		"arch": facts.Arch, "basearch": facts.BaseArch, "releasever": facts.Releasever(distroverpkg),
	} {
		if _, set := vars[name]; !set && value != "" {
			vars[name] = value
		}
	}
}

// locate records where a section's options stand.
func (r *reader) locate(name string, s *section) {
	if s != nil {
		for key, o := range s.options {
			r.Positions[Key{name, key}] = o[0].At
		}
	}
}

// gap and note say each thing once, although yum.conf is parsed twice.
func (r *reader) gap(subject, format string, args ...any) {
	if message := fmt.Sprintf(format, args...); !r.said[message] {
		r.said[message], r.Gaps = true, append(r.Gaps, pkgconf.Gap{Subject: subject, Message: message})
	}
}

func (r *reader) note(format string, args ...any) {
	if message := fmt.Sprintf(format, args...); !r.said[message] {
		r.said[message], r.Notes = true, append(r.Notes, message)
	}
}
