package yumconf

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// rhnRegistration exists on a host that gets channels from RHN Classic or Satellite 5.
const rhnRegistration = "/etc/sysconfig/rhn/systemid"

func (r *reader) readPlugins(main *values, vars map[string]string) error {
	r.LockFile = "/etc/yum/pluginconf.d/versionlock.list"
	seen := map[string]bool{}
	for _, dir := range main.strings("pluginconfpath", "/etc/yum/pluginconf.d") {
		files, err := r.glob(path.Join(dir, "*.conf"))
		if err != nil {
			return err
		}
		for _, file := range files {
			if name := strings.TrimSuffix(path.Base(file), ".conf"); !seen[name] {
				seen[name] = true
				if err := r.readPlugin(name, file, vars); err != nil {
					return err
				}
			}
		}
	}
	return r.readLocks()
}

func (r *reader) readPlugin(name, file string, vars map[string]string) error {
	ini, err := r.parse(file, vars)
	if err != nil && r.Plugins {
		// Yum reads the file only if the plugin is installed, which a capture need not show.
		r.gap(name, "the settings of the yum plugin %s cannot be read: %v", name, err)
	}
	conf := &values{r: r, section: ini.byName["main"]}
	if name == "versionlock" {
		r.LockFile = cmp.Or(conf.str("locklist", ""), r.LockFile)
	}
	if _, stated := conf.get("enabled"); stated {
		r.Positions[Key{"main", name}] = conf.where("enabled")
	}
	if err != nil || !conf.boolean("enabled", false) {
		return conf.err
	}
	if !r.Plugins {
		r.note("%s enables the plugin, but yum.conf has plugins=0, so it is off", file)
		return nil
	}
	if r.pluginsInDoubt && (name == "versionlock" || name == "priorities") {
		// Every stock yum.conf has the option, so either the host or only its capture lacks it.
		r.gap(name, "%s enables the plugin, and the plan takes it as on; but yum.conf lacks plugins=1, without which yum does not load it", file)
	}
	r.checkFixed(conf, name)
	switch name {
	case "versionlock":
		if r.Versionlock = true; conf.str("locklist", "") == "" {
			r.gap(name, "%s sets no locklist, without which the plugin stops yum", file)
		}
	case "priorities":
		r.Priorities = true
	case "langpacks":
		if slices.ContainsFunc(conf.strings("langpack_locales", ""), func(l string) bool { return !strings.HasPrefix(l, "en") }) {
			r.unmodelled(conf, "langpack_locales")
		}
	case "rhnplugin":
		if len(ini.sections) > 1 || r.tree.Exists(rhnRegistration) {
			r.gap(name, "the yum plugin rhnplugin adds channels, whose packages are not known")
		}
	case "fastestmirror", "product-id", "subscription-manager", "search-disabled-repos",
		"enabled_repos_upload", "package_upload", "tracer_upload", "amazon-id", "rhui-lb", "ovl":
	default:
		r.gap(name, "%s turns on the yum plugin %s, which is not modelled", conf.where("enabled"), name)
	}
	return conf.err
}

// readLocks reads the lock list even while the plugin is off: installing it would bring the locks back.
func (r *reader) readLocks() (err error) {
	name := strings.TrimPrefix(r.LockFile, "file://")
	if !strings.Contains(name, "://") {
		if r.LockFile = path.Join("/", name); r.exists(r.LockFile) {
			r.Locks, err = r.significantLines(r.LockFile)
			return err
		}
	} else {
		r.LockFile = ""
	}
	switch {
	case !r.Versionlock:
	case r.LockFile == "":
		r.gap("versionlock", "versionlock is on, but its locklist= names no file on the host")
	default:
		r.gap("versionlock", "versionlock is on, but its list %s was not captured; yum stops if the host lacks it too", r.LockFile)
	}
	return nil
}
