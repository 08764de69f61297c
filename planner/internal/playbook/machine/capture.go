package machine

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/tasks"
	"github.com/updrift/updrift/repo/index"
)

// files are the package manager's files, and what it makes of them.
type files struct {
	// text holds each by its path. A path that ends in a slash is a directory.
	text     map[string]string
	settings *inventory.Settings
	capture  *inventory.Host
}

func filesOf(h *inventory.Host) files {
	f := files{text: map[string]string{}, settings: h.Settings, capture: h}
	maps.Copy(f.text, h.Files())
	return f
}

// covers reports whether the capture would hold a file, or all that a glob matches, if the host had it.
func (f files) covers(name string) bool {
	switch dir := path.Dir(name); {
	case dir == tasks.ReposDir:
		return path.Ext(name) == ".repo" && !f.capture.Settings.ReposUnknown
	case path.Base(dir) == "vars", path.Base(dir) == "protected.d":
		return isSettings(name) && !f.capture.Settings.Stock && strings.HasPrefix(dir, "/etc/"+string(f.capture.Manager))
	}
	return name == f.settings.LockFile && name != ""
}

func (f files) isDir(name string) bool {
	return name == tasks.ReposDir || slices.ContainsFunc(slices.Collect(maps.Keys(f.text)), func(file string) bool { return strings.HasPrefix(file, name+"/") })
}

// differs reports whether other text in a file would make other settings.
func (f files) differs(name, text string, installed *index.Set) bool {
	before := f.settings.Digest()
	f.text = maps.Clone(f.text)
	f.text[name] = text
	return f.reread(installed) != "" || f.settings.Digest() != before
}

// reread brings the settings up to date, and says why they are not known, if the capture's were.
func (f *files) reread(installed *index.Set) (doubt string) {
	h, err := f.capture.WithPlugins(installed).WithFiles(f.text)
	if err != nil {
		return "the package manager would refuse its settings as the playbook leaves them: " + err.Error()
	}
	f.settings = h.Settings
	for _, gap := range h.Gaps {
		if !slices.Contains(f.capture.Gaps, gap) {
			return gap.Message
		}
	}
	return ""
}
