package plan

// SettingKind says what a Setting is.
type SettingKind string

// The kinds of setting.
const (
	SettingOption  SettingKind = "option"  // Name has one Value
	SettingExclude SettingKind = "exclude" // Value is one word of the list Name
	SettingLock    SettingKind = "lock"    // Value is one line of the lock list
	SettingModule  SettingKind = "module"  // Value is the state of the module Name
)

// Setting is one thing in a host's configuration that bears on a transaction.
type Setting struct {
	Kind SettingKind `json:"kind"`
	// Repo is the repository whose section holds it, if one does.
	Repo   string `json:"repo,omitempty"`
	Name   string `json:"name"`
	Value  string `json:"value"`
	Source Source `json:"source,omitzero"`
}

// SettingChange is a setting that has come, gone or changed. It is written as
// it is now or, if it has gone, as it was.
type SettingChange struct {
	Setting
	Event Delta `json:"event"`
	// Was is the earlier value of one that has changed.
	Was string `json:"was,omitempty"`
}

// SettingsOf returns the settings behind a group's checksum, and whether the plan has them.
func (p *Plan) SettingsOf(checksum string) ([]Setting, bool) {
	if p.Basis == nil {
		return nil, false
	}
	ids, known := p.Basis.Configs[checksum]
	settings := make([]Setting, 0, len(ids))
	for _, id := range ids {
		if id >= 0 && id < len(p.Basis.Settings) {
			settings = append(settings, p.Basis.Settings[id])
		}
	}
	return settings, known
}

// identity leaves out the position, and the value unless it is one of a list.
func (s Setting) identity() Setting {
	if s.Source = (Source{}); s.Kind != SettingExclude && s.Kind != SettingLock {
		s.Value = ""
	}
	return s
}

// CompareSettings returns what has gone or changed, and then what has come.
// A repository that has come or gone whole is one change, that of its first setting.
func CompareSettings(older, newer []Setting) []SettingChange {
	was, wasRepos := indexSettings(older)
	is, isRepos := indexSettings(newer)
	var changes []SettingChange
	lacking := func(s Setting, event Delta, repos map[string]bool) {
		if whole, told := repos[s.Repo]; s.Repo == "" || whole || !told {
			changes = append(changes, SettingChange{Setting: s, Event: event})
			repos[s.Repo] = whole
		}
	}
	for _, s := range older {
		if now, stays := is[s.identity()]; !stays {
			lacking(s, Left, isRepos)
		} else if now.Value != s.Value {
			changes = append(changes, SettingChange{now, Changed, s.Value})
		}
	}
	for _, s := range newer {
		if _, known := was[s.identity()]; !known {
			lacking(s, Arrived, wasRepos)
		}
	}
	return changes
}

func indexSettings(settings []Setting) (byIdentity map[Setting]Setting, repos map[string]bool) {
	byIdentity, repos = make(map[Setting]Setting, len(settings)), map[string]bool{}
	for _, s := range settings {
		byIdentity[s.identity()], repos[s.Repo] = s, true
	}
	return byIdentity, repos
}

// String says what has happened, as in "the lock 0:kubelet-1.19.16-0.* is gone".
func (c SettingChange) String() string {
	what := c.Name + "=" + c.Value
	switch c.Kind {
	case SettingLock:
		what = "the version lock " + c.Value
	case SettingModule:
		what = "the module " + c.Name + " (" + c.Value + ")"
	case SettingOption, SettingExclude:
	}
	if c.Repo != "" {
		what = "[" + c.Repo + "] " + what
	}
	if c.Event == Changed {
		return what + ", was " + c.Was
	}
	if c.Event == Left {
		return what + " is gone"
	}
	return what + " is new"
}
