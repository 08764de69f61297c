package machine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/repo/index"
)

// lockModule answers dnf_versionlock and yum_versionlock.
func (m *Machine) lockModule(c call) Result {
	verb := map[string]string{"present": "add", "excluded": "exclude", "absent": "delete", "clean": "clear"}[cmp.Or(c.text("state"), "present")]
	specs, before := c.list("name"), m.locks()
	if verb == "add" && strings.HasSuffix(c.Module, ".yum_versionlock") {
		specs = slices.DeleteFunc(specs, func(spec string) bool {
			return slices.ContainsFunc(before, func(line string) bool { return locks(line, spec) })
		})
	}
	r := m.lock(c, verb, specs, c.flag("raw"))
	if !r.Guessed && r.Failure == "" {
		r.Result["locklist_pre"], r.Result["locklist_post"] = before, m.locks()
		r.Vague = append(r.Vague, "msg", "meta", "specs_toadd", "specs_todelete")
	}
	return r
}

// lockCommand carries out the arguments of versionlock.
func (m *Machine) lockCommand(c call, args []string) Result {
	words := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-y" || arg == "-q" || arg == "--raw" })
	raw := slices.Contains(args, "--raw")
	if len(words) == 0 || slices.ContainsFunc(words, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		return m.lose(c, "these options of versionlock are not modelled")
	}
	verb, known := map[string]string{"add": "add", "exclude": "exclude", "blacklist": "exclude", "delete": "delete", "del": "delete", "clear": "clear"}[words[0]]
	if !known {
		return m.lock(c, "add", words, raw)
	}
	r := m.lock(c, verb, words[1:], raw)
	if verb == "delete" && r.Result["changed"] == false && r.Failure == "" && m.manager() == pkgconf.Yum {
		return failure("versionlock delete: no matches")
	}
	return r
}

func (m *Machine) locks() []string {
	list := []string{}
	for _, lock := range m.state().Config.Locks {
		list = append(list, lock.Text)
	}
	return list
}

func (m *Machine) lock(c call, verb string, specs []string, raw bool) Result {
	s, before := m.state(), m.locks()
	switch {
	case !s.Config.Versionlock && m.files.settings.Stock:
		return m.uncaptured(c, s.Manager.Dialect().Versionlock.Conf)
	case !s.Config.Versionlock:
		return failure("the versionlock plugin is not installed, or is off")
	}
	list := slices.Clone(before)
	switch verb {
	case "clear":
		list = nil
	case "delete":
		list = slices.DeleteFunc(list, func(line string) bool {
			return slices.ContainsFunc(specs, func(spec string) bool { return line == spec || !raw && locks(line, spec) })
		})
	case "add", "exclude":
		if !raw && !m.prepare(c, nil) {
			return Guessed()
		}
		if !raw {
			specs = m.lockLines(specs, verb == "exclude")
		}
		for _, spec := range specs {
			if line := map[string]string{"exclude": "!"}[verb] + spec; !slices.Contains(list, line) {
				list = append(list, line)
			}
		}
	default:
		return failure("state must be one of present, absent, excluded and clean")
	}
	if slices.Equal(list, before) {
		return certain(fields{"changed": false})
	}
	return m.write(c, cmp.Or(s.Config.LockFile, s.Manager.Dialect().LockList), strings.Join(append(list, ""), "\n"))
}

// lockLines returns a line for each build that some specs lock: what is installed, and else what is available.
// Yum takes the available builds only if it finds none installed, and dnf decides that for each name.
func (m *Machine) lockLines(specs []string, exclude bool) []string {
	var installed, available []index.Package
	view := m.host.View()
	for _, spec := range specs {
		installed, available = append(installed, view.Installed(spec)...), append(available, view.Available(spec)...)
	}
	if exclude && m.manager() == pkgconf.Yum {
		installed = nil
	}
	available = slices.DeleteFunc(available, func(p index.Package) bool {
		return slices.ContainsFunc(installed, func(i index.Package) bool { return i.Name() == p.Name() || m.manager() == pkgconf.Yum })
	})
	var list []string
	for _, p := range slices.Concat(installed, available) {
		list = append(list, m.state().Manager.Dialect().LockLine(p.NEVRA()))
	}
	return list
}

// locks reports whether a line of the lock list is about what a spec names.
func locks(line, spec string) bool {
	line = strings.TrimPrefix(line, "!")
	n, err := index.ParseNEVRA(strings.TrimSuffix(line, ".*") + ".noarch")
	if err != nil {
		return line == spec
	}
	nv := n.Name + "-" + n.Version
	return slices.ContainsFunc([]string{
		line, n.Name, nv, nv + "-" + n.Release, nv + "-" + n.Release + ".*", fmt.Sprintf("%s-%s:%s", n.Name, n.Epoch, n.Version), strings.TrimSuffix(line, ".*"),
	}, func(form string) bool { return form == spec || matchesAny([]string{spec}, form) })
}
