package machine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/updrift/updrift/repo/index"
)

// followFiles adds and removes the settings that packages bring: .repo files, variables, and plugins.
// A file that is there already stays, as rpm keeps an edited one.
func (m *Machine) followFiles(c call, installed, removed []index.Package) {
	c.args, c.Check = nil, false
	for _, p := range removed {
		for _, name := range settingsOf(p) {
			if len(m.host.Installed().Named(p.Name())) == 0 && len(m.host.Installed().Owning(name)) == 0 {
				m.remove(c, name)
			}
		}
	}
	for _, p := range installed {
		brought := m.pluginFiles(p)
		for _, name := range settingsOf(p) {
			_, exists := m.files.text[name]
			_, stock := brought[name]
			switch text, found := m.borrow(p, name); {
			case exists, stock:
			case found:
				brought[name] = text
			case m.files.settings.ReposUnknown:
			case strings.HasSuffix(name, ".repo"), strings.Contains(name, "/vars/"):
				m.missing = fmt.Sprintf("%s has brought %s, which no capture holds; capture a host that has that package", p.Name(), name)
				m.unsettled = m.missing
			}
		}
		for _, name := range slices.Sorted(maps.Keys(brought)) {
			if _, exists := m.files.text[name]; !exists {
				m.write(c, name, brought[name])
			}
		}
	}
}

func settingsOf(p index.Package) []string {
	return slices.DeleteFunc(slices.Clone(p.Files()), func(name string) bool {
		return !strings.HasPrefix(name, "/etc/") || !isSettings(name) || strings.Contains(name, "/modules.")
	})
}

// pluginFiles returns the files of the plugins that bear on a transaction, as they are shipped.
func (m *Machine) pluginFiles(p index.Package) map[string]string {
	switch d := m.state().Manager.Dialect(); p.Name() {
	case d.Versionlock.Package:
		return map[string]string{d.Versionlock.Conf: "[main]\nenabled = 1\nlocklist = " + d.LockList + "\n", d.LockList: ""}
	case "yum-plugin-priorities":
		return map[string]string{"/etc/yum/pluginconf.d/priorities.conf": "[main]\nenabled = 1\n"}
	}
	return map[string]string{}
}

// borrow takes a file from the capture of a host that has the same version of its package.
func (m *Machine) borrow(p index.Package, name string) (text string, found bool) {
	for _, host := range slices.Sorted(maps.Keys(m.world.Captures)) {
		capture := m.world.Captures[host]
		if text, found := filesOf(capture).text[name]; found && slices.ContainsFunc(capture.Listing.NEVRAs(), func(n index.NEVRA) bool {
			return n.Name == p.Name() && n.Version == p.EVR().Version
		}) {
			return text, true
		}
	}
	return "", false
}
