package yum

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo"
)

// settings are a host's Config with a command's options applied.
type settings struct {
	pkgconf.Config
	disableExcludes, disableIncludes []string
	protectMultilib                  bool
	strictInstall, strictUpdate      bool // a spec that matches nothing is an error
}

// setopt is one --setopt. It is for [main] if repos is empty, and else for those that match.
type setopt struct{ repos, key, value string }

func (f *flags) addSetopt(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok {
		return errors.New("--setopt needs KEY=VALUE or REPO.KEY=VALUE")
	}
	o := setopt{key: strings.TrimSpace(name), value: strings.TrimSpace(value)}
	var err error
	if strings.Contains(o.key, ".") {
		o.repos, o.key = cutLast(o.key, '.')
		err = setRepoOption(new(repo.Definition), o.key, o.value)
	} else {
		err = new(settings).set(o.key, o.value)
	}
	if err != nil {
		return fmt.Errorf("--setopt %s: %w", name, err) // never the value, which may be a secret
	}
	if !strings.Contains(value, "=") { // yum warns of a second "=", and drops the option
		f.setopts = append(f.setopts, o)
	}
	return nil
}

func (c command) settings(config pkgconf.Config) settings {
	s := settings{Config: config, disableExcludes: c.flags.disableExcludes, disableIncludes: c.flags.disableIncludes, protectMultilib: true}
	for _, o := range c.flags.setopts {
		if o.repos == "" {
			_ = s.set(o.key, o.value) // Parse has checked it
		}
	}
	s.Exclude = slices.Concat(s.Exclude, typedPatterns(c.flags.exclude))
	s.SkipBroken = s.SkipBroken || c.flags.skipBroken
	s.Obsoletes = s.Obsoletes || c.flags.obsoletes || slices.ContainsFunc(c.steps(), step.forcesObsoletes)
	for _, glob := range c.flags.disablePlugins {
		s.Versionlock = s.Versionlock && !globMatch(glob, "versionlock")
		s.Priorities = s.Priorities && !globMatch(glob, "priorities")
	}
	return s
}

func typedPatterns(words []string) []repo.Pattern {
	var patterns []repo.Pattern
	for _, word := range words {
		patterns = append(patterns, repo.Pattern{Text: word, At: repo.Position{File: txn.CommandLine}})
	}
	return patterns
}

var errNotModelled = errors.New("this setting could change the answer, and is not modelled")

func (s *settings) set(key, value string) (err error) {
	var on bool
	switch key {
	case "exclude":
		s.Exclude = typedPatterns(splitList(value))
	case "installonlypkgs": // adds to yum's own list
		s.InstallOnly = append(pkgconf.YumDefaults().InstallOnly, splitList(value)...)
	case "protected_packages":
		s.Protected = splitList(value)
		if strings.Contains(value, "glob:") {
			err = errNotModelled
		}
	case "installonly_limit":
		if s.InstallOnlyLimit = 0; value != "<off>" {
			s.InstallOnlyLimit, err = parseNumber(value)
		}
		if s.InstallOnlyLimit == 1 {
			err = errors.New("yum takes 0, or 2 and more")
		}
	case "multilib_policy":
		if s.MultilibPolicy = pkgconf.MultilibPolicy(value); s.MultilibPolicy != pkgconf.MultilibBest && s.MultilibPolicy != pkgconf.MultilibAll {
			err = errors.New("the value must be best or all")
		}
	case "obsoletes":
		s.Obsoletes, err = parseBool(value)
	case "skip_broken":
		s.SkipBroken, err = parseBool(value)
	case "protected_multilib":
		s.protectMultilib, err = parseBool(value)
	case "plugins":
		on, err = parseBool(value)
		s.Versionlock, s.Priorities = s.Versionlock && on, s.Priorities && on
	case "skip_missing_names_on_install":
		on, err = parseBool(value)
		s.strictInstall = !on
	case "skip_missing_names_on_update":
		on, err = parseBool(value)
		s.strictUpdate = !on
	case "clean_requirements_on_remove", "upgrade_requirements_on_install", "remove_leaf_only":
		if on, err = parseBool(value); on {
			err = errNotModelled
		}
	case "tsflags":
		if slices.Contains(splitList(value), "test") {
			err = errNotModelled
		}
	default:
		err = checkHarmless(key)
	}
	return err
}

func setRepoOption(d *repo.Definition, key, value string) (err error) {
	switch key {
	case "enabled":
		d.Enabled, err = parseBool(value)
	case "cost":
		d.Cost, err = parseNumber(value)
	case "priority":
		d.Priority, err = parseNumber(value)
	case "exclude":
		d.Exclude = typedPatterns(splitList(value))
	case "includepkgs":
		d.IncludePkgs = typedPatterns(splitList(value))
	default:
		err = checkHarmless(key)
	}
	return err
}

// harmlessKeys bear on fetching, logging and display, but never on what is resolved.
const harmlessKeys = ` alwaysprompt assumeno assumeyes async autosavets bandwidth cachedir check_config_file_age color
 debuglevel deltarpm deltarpm_metadata_percentage deltarpm_percentage diskspacecheck enablegroups errorlevel exactarch
 exit_on_lock failovermethod ftp_disable_epsv gpgcakey gpgcheck gpgkey group_package_types history_record http_caching
 ip_resolve keepalive keepcache localpkg_gpgcheck logfile max_connections mddownloadpolicy mdpolicy metadata_expire
 metadata_expire_filter minrate mirrorlist_expire name override_install_langs password proxy proxy_password proxy_username
 repo_gpgcheck retries rpmverbosity showdupesfromrepos skip_if_unavailable ssl_check_cert_permissions sslcacert
 sslclientcert sslclientkey sslverify throttle timeout ui_repoid_vars username usr_w_check`

func checkHarmless(key string) error {
	if slices.Contains(strings.Fields(harmlessKeys), key) {
		return nil
	}
	return errNotModelled
}

func parseBool(value string) (bool, error) {
	switch strings.ToLower(value) {
	case "1", "yes", "true", "on":
		return true, nil
	case "0", "no", "false", "off":
		return false, nil
	}
	return false, errors.New("the value must be 0 or 1")
}

func parseNumber(value string) (int, error) {
	n, err := strconv.Atoi(value)
	if err != nil || n < 0 {
		return 0, errors.New("the value must be a whole number")
	}
	return n, nil
}

// EnabledRepos returns the repositories that the command uses, with its options applied.
func (c command) EnabledRepos(repos []txn.Repo) []txn.Repo {
	return filter(c.configure(repos), func(r txn.Repo) bool { return r.Enabled })
}

func (c command) configure(repos []txn.Repo) []txn.Repo {
	if len(c.flags.setopts)+len(c.flags.switches) == 0 {
		return repos
	}
	repos = slices.Clone(repos)
	for i := range repos {
		d := &repos[i].Definition
		for _, o := range c.flags.setopts {
			if o.repos != "" && globMatch(o.repos, d.ID) {
				_ = setRepoOption(d, o.key, o.value) // Parse has checked it
			}
		}
		for _, s := range c.flags.switches {
			if slices.ContainsFunc(splitList(s.ids), func(glob string) bool { return globMatch(glob, d.ID) }) {
				d.Enabled = s.enable
			}
		}
	}
	return repos
}

// unknownRepo returns an id that the command switches on or off, and that the host does
// not define. yum minds that only if the id stands alone, without a glob or a comma.
func (c command) unknownRepo(repos []txn.Repo) string {
	for _, s := range c.flags.switches {
		if !isGlob(s.ids) && !strings.Contains(s.ids, ",") && !slices.ContainsFunc(repos, func(r txn.Repo) bool { return r.ID == s.ids }) {
			return s.ids
		}
	}
	return ""
}
