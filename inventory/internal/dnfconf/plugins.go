package dnfconf

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/internal/conffile"
)

// harmless are the stock plugins that change no transaction in their default settings:
// they add a command, or act after it.
var harmless = strings.Fields(`
	amazon-id builddep changelog config-manager copr debug debuginfo-install download generate-completion-cache
	groups-manager kpatch needs-restarting notify-packagekit package-support playground post-transaction-actions product-id
	release-notification repoclosure repodiff repograph repomanage reposync subscription-manager support-info supportinfo
	system-upgrade upload-profile`)

// PluginName spells a plugin's name one way: its module has underscores where its file has dashes.
func PluginName(name string) string { return strings.ReplaceAll(name, "_", "-") }

func (r reader) readPlugins(main *conffile.Values) error {
	r.LockFile = "/etc/dnf/plugins/versionlock.list"
	dir := path.Dir(r.LockFile)
	if r.ModulesUnknown && !r.Exists(dir+"/versionlock.conf") { // a copy of the links under /etc/yum
		dir = "/etc/yum/pluginconf.d"
	}
	found, err := r.PluginFiles(main, dir)
	if err != nil {
		return err
	}
	if main.Has("pluginpath") && !r.Collected {
		main.Unmodelled("pluginpath")
	}
	files := map[string]string{}
	for _, name := range r.Installed {
		files[name] = ""
	}
	for name, file := range found {
		files[PluginName(name)] = file
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		r.readPlugin(name, files[name])
	}
	return r.ReadLocks(files["versionlock"], "python3-dnf-plugin-versionlock")
}

// readPlugin takes a plugin as on unless its file, if it has one, turns it off.
func (r reader) readPlugin(name, file string) {
	conf := r.Values(nil)
	if file != "" {
		ini, err := r.parse(file)
		if err != nil && r.Plugins {
			r.Gap(name, "Correct the file.", "the settings of the dnf plugin %s cannot be read: %v", name, err)
		}
		conf = r.Values(ini.Section("main"))
		r.Positions[conffile.Key{Section: "main", Option: name}] = conf.Where("enabled")
	}
	if name == "versionlock" {
		r.LockFile = cmp.Or(conf.Text("locklist", ""), r.LockFile)
	}
	if !r.Plugins || !conf.Bool("enabled", true) {
		return
	}
	conf.Expect(fixed[name])
	switch {
	case slices.Contains(harmless, name):
	case file == "" && (!r.Collected || name == "versionlock"):
		r.NeedSettings(name)
	case name == "versionlock":
		if r.Versionlock = true; conf.Text("locklist", "") == "" {
			r.Gap(name, "Set locklist in that file.", "%s sets no locklist, without which the plugin stops dnf", file)
		}
	default:
		r.UnknownPlugin(name, "the host has")
	}
}

// readAliases doubts any alias, since it may rewrite the command.
func (r reader) readAliases(*conffile.Values) error {
	files, err := r.Glob("/etc/dnf/aliases.d/*.conf")
	var defined []*conffile.Section
	for _, file := range files {
		ini, err := r.parse(file)
		if err != nil {
			continue // as dnf does
		}
		on := r.Values(ini.Section("main")).Bool("enabled", true)
		if !on && path.Base(file) == "ALIASES.conf" {
			return nil
		}
		if aliases := ini.Section("aliases"); on && !aliases.IsEmpty() {
			defined = append(defined, aliases)
		}
	}
	for _, aliases := range defined {
		r.Gap("aliases", "Set enabled=0 under [main] in that file, or waive this finding if the run uses none of them.",
			"%s defines aliases, which can rewrite a command and are not modelled", aliases.At)
	}
	return err
}
