package plan

import "slices"

// StartDiff is the hosts whose start differs in the same way.
type StartDiff struct {
	Hosts []string `json:"hosts"`
	// Assumed is set where both plans stand a stock install in for the hosts.
	Assumed  bool            `json:"assumed,omitempty"`
	Packages []PackageDiff   `json:"packages,omitempty"`
	Settings []SettingChange `json:"settings,omitempty"`
	// OtherSettings is set where the settings differ, and a plan does not say in what.
	OtherSettings bool `json:"other_settings,omitempty"`
	// Files are the other captured files that differ.
	Files []string `json:"files,omitempty"`
	// Doubt is set where the new start cannot be trusted as the old one was.
	Doubt Doubt `json:"doubt,omitempty"`
}

// Doubt is a reason not to trust a start.
type Doubt string

// The doubts.
const (
	NowAssumed         Doubt = "now-assumed"         // the old plan had a capture
	ListingContradicts Doubt = "listing-contradicts" // it says other things of the same builds
	RepositoriesLost   Doubt = "repositories-lost"   // the capture defined some, and now defines none
)

type startComparer struct {
	older, newer             *Plan
	oldCaptures, newCaptures map[string]*Capture
	settings                 map[[2]string][]SettingChange
}

func newStartComparer(older, newer *Plan) *startComparer {
	return &startComparer{older, newer, older.CapturesByHost(), newer.CapturesByHost(), map[[2]string][]SettingChange{}}
}

// compare returns a host's difference, without the host. Packages is that of its builds.
func (c *startComparer) compare(p *groupPair, host string, packages []PackageDiff) (_ StartDiff, differs bool) {
	d := StartDiff{Packages: packages, Assumed: p.older.Assumed && p.newer.Assumed}
	if p.older.Settings != p.newer.Settings && !p.older.Assumed && !p.newer.Assumed {
		d.Settings = c.compareSettings(p.older.Settings, p.newer.Settings)
		d.OtherSettings = len(d.Settings) == 0
	}
	was, is := c.oldCaptures[host], c.newCaptures[host]
	if was != nil && is != nil {
		d.Files = was.ChangedFiles(*is)
	}
	switch {
	case p.newer.Assumed && !p.older.Assumed:
		d.Doubt = NowAssumed
	case len(d.Settings) > 0 && c.older.definesRepositories(p.older) && !c.newer.definesRepositories(p.newer):
		d.Doubt = RepositoriesLost
	case was != nil && is != nil && len(packages) == 0 && was.Contradicts(*is):
		d.Doubt = ListingContradicts
	}
	return d, len(d.Packages)+len(d.Settings)+len(d.Files) > 0 || d.OtherSettings || d.Doubt != ""
}

func (c *startComparer) compareSettings(older, newer string) []SettingChange {
	changes, done := c.settings[[2]string{older, newer}]
	if !done {
		was, ok1 := c.older.SettingsOf(older)
		is, ok2 := c.newer.SettingsOf(newer)
		if ok1 && ok2 {
			changes = CompareSettings(was, is)
		}
		c.settings[[2]string{older, newer}] = changes
	}
	return changes
}

func (p *Plan) definesRepositories(g *Group) bool {
	settings, _ := p.SettingsOf(g.Settings)
	return slices.ContainsFunc(settings, func(s Setting) bool { return s.Repo != "" })
}

// ChangedFiles returns the paths of the other files that differ in a later capture.
func (c Capture) ChangedFiles(later Capture) []string {
	return slices.DeleteFunc(keysOf(c.Files, later.Files), func(path string) bool { return c.Files[path] == later.Files[path] })
}

// Contradicts reports whether a later listing of the same builds says other things of them.
func (c Capture) Contradicts(later Capture) bool {
	return c.Relations != "" && later.Relations != "" && c.Relations != later.Relations
}
