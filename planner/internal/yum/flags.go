package yum

import (
	"fmt"
	"slices"
	"strings"
)

// flags are a command's options, as far as they bear on the answer.
type flags struct {
	exclude, disableExcludes, disableIncludes, disablePlugins []string

	switches []repoSwitch // in order
	setopts  []setopt

	skipBroken, obsoletes, downloadOnly bool
}

// repoSwitch is an --enablerepo or --disablerepo.
type repoSwitch struct {
	ids    string // globs, with commas between them
	enable bool
}

// option describes one of yum's options. One with neither apply nor refusal changes nothing.
type option struct {
	long     string
	short    byte
	hasValue bool
	apply    func(f *flags, value string) error
	refusal  string // why it is not modelled
}

func options() []option {
	list := func(field func(*flags) *[]string) func(*flags, string) error {
		return func(f *flags, value string) error {
			*field(f) = append(*field(f), splitList(value)...)
			return nil
		}
	}
	on := func(field func(*flags) *bool) func(*flags, string) error {
		return func(f *flags, _ string) error { *field(f) = true; return nil }
	}
	repos := func(enable bool) func(*flags, string) error {
		return func(f *flags, ids string) error { f.switches = append(f.switches, repoSwitch{ids, enable}); return nil }
	}
	const errata = "it selects updates by errata; name the packages instead"
	return []option{
		{long: "exclude", short: 'x', hasValue: true, apply: list(func(f *flags) *[]string { return &f.exclude })},
		{long: "disableexcludes", hasValue: true, apply: list(func(f *flags) *[]string { return &f.disableExcludes })},
		{long: "disableincludes", hasValue: true, apply: list(func(f *flags) *[]string { return &f.disableIncludes })},
		{long: "disableplugin", hasValue: true, apply: list(func(f *flags) *[]string { return &f.disablePlugins })},
		{long: "noplugins", apply: func(f *flags, _ string) error { f.disablePlugins = append(f.disablePlugins, "*"); return nil }},
		{long: "enablerepo", hasValue: true, apply: repos(true)},
		{long: "disablerepo", hasValue: true, apply: repos(false)},
		{long: "skip-broken", apply: on(func(f *flags) *bool { return &f.skipBroken })},
		{long: "obsoletes", apply: on(func(f *flags) *bool { return &f.obsoletes })},
		{long: "downloadonly", apply: on(func(f *flags) *bool { return &f.downloadOnly })},
		{long: "assumeno", apply: on(func(f *flags) *bool { return &f.downloadOnly })},
		{long: "setopt", hasValue: true, apply: (*flags).addSetopt},

		{long: "assumeyes", short: 'y'}, {long: "quiet", short: 'q'}, {long: "verbose", short: 'v'},
		{long: "tolerant", short: 't'}, {long: "cacheonly", short: 'C'}, {long: "nogpgcheck"}, {long: "showduplicates"},
		{long: "debuglevel", short: 'd', hasValue: true}, {long: "errorlevel", short: 'e', hasValue: true},
		{long: "randomwait", short: 'R', hasValue: true}, {long: "rpmverbosity", hasValue: true},
		{long: "color", hasValue: true}, {long: "downloaddir", hasValue: true},

		{long: "config", short: 'c', refusal: "settings come from the host's own yum.conf"},
		{long: "installroot", refusal: "give that root as the host instead"},
		{long: "releasever", refusal: "give that release's repositories instead"},
		{long: "enableplugin", refusal: "turn the plugin on in the host's pluginconf.d instead"},
		{long: "nodeps", refusal: "it skips the resolver"},
		{long: "security", refusal: errata}, {long: "bugfix", refusal: errata}, {long: "advisory", refusal: errata},
		{long: "advisories", refusal: errata}, {long: "bzs", refusal: errata}, {long: "cves", refusal: errata},
		{long: "sec-severity", refusal: errata}, {long: "secseverity", refusal: errata},
	}
}

// splitList splits at commas and blanks, as yum does with every list.
func splitList(value string) []string { return strings.Fields(strings.ReplaceAll(value, ",", " ")) }

// parse takes the options out of args, as Python's optparse does, and returns the rest.
func (f *flags) parse(args []string) (words []string, err error) {
	for len(args) > 0 && err == nil {
		arg := args[0]
		switch args = args[1:]; {
		case arg == "--":
			return append(words, args...), nil
		case strings.HasPrefix(arg, "--"):
			args, err = f.parseLong(arg[2:], args)
		case len(arg) > 1 && arg[0] == '-':
			args, err = f.parseShort(arg[1:], args)
		default:
			words = append(words, arg)
		}
	}
	return words, err
}

// parseLong accepts any start of a name that is unambiguous, as in --disableexclude.
func (f *flags) parseLong(text string, rest []string) ([]string, error) {
	name, value, joined := strings.Cut(text, "=")
	found := filter(options(), func(o option) bool { return strings.HasPrefix(o.long, name) })
	switch {
	case len(found) == 0:
		return nil, fmt.Errorf("--%s is not an option of yum 3.4.3 that is modelled", name)
	case len(found) > 1:
		return nil, fmt.Errorf("--%s is ambiguous: it starts both --%s and --%s", name, found[0].long, found[1].long)
	case joined && !found[0].hasValue && found[0].refusal == "":
		return nil, fmt.Errorf("--%s takes no value", name)
	case joined:
		rest = slices.Concat([]string{value}, rest)
	}
	return f.take(found[0], "--"+name, rest)
}

// parseShort reads a run of letters, of which the last may have its value attached: -yd0.
func (f *flags) parseShort(letters string, rest []string) ([]string, error) {
	for i := range len(letters) {
		found := filter(options(), func(o option) bool { return o.short != 0 && o.short == letters[i] })
		if len(found) == 0 {
			return nil, fmt.Errorf("%q is not an option of yum 3.4.3 that is modelled", "-"+letters)
		}
		if found[0].hasValue && i+1 < len(letters) {
			rest = slices.Concat([]string{letters[i+1:]}, rest)
		}
		if rest, err := f.take(found[0], "-"+letters[i:i+1], rest); err != nil || found[0].hasValue {
			return rest, err
		}
	}
	return rest, nil
}

// take applies an option, whose value, if it has one, comes first in rest.
func (f *flags) take(o option, typed string, rest []string) ([]string, error) {
	if o.refusal != "" {
		return nil, fmt.Errorf("%s is not modelled: %s", typed, o.refusal)
	}
	value := ""
	if o.hasValue {
		if len(rest) == 0 {
			return nil, fmt.Errorf("%s needs a value", typed)
		}
		value, rest = rest[0], rest[1:]
	}
	if o.apply == nil {
		return rest, nil
	}
	return rest, o.apply(f, value)
}
