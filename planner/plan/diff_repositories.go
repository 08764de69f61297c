package plan

import (
	"maps"
	"slices"
)

// RepositoryChange is a repository that is not as it was.
type RepositoryChange struct {
	ID    string `json:"id"`
	Event Delta  `json:"event"`
	// Was is the earlier id of one that is renamed.
	Was string `json:"was,omitempty"`
	// Builds counts those that arrived, left or were replaced, where the plans tell.
	Builds map[Delta]int `json:"builds,omitempty"`
	// Metadata are the types of the other files that have changed, such as updateinfo.
	Metadata []string `json:"metadata,omitempty"`
	// LostMetadata are those of them that the old plan read, and that are now absent or hold nothing.
	LostMetadata []string `json:"lost_metadata,omitempty"`
}

// Lost reports whether the new plan lacks the repository's content.
func (c RepositoryChange) Lost() bool {
	return c.Event == Left || c.Event == Emptied || len(c.LostMetadata) > 0
}

// errataFile is the type that repomd.xml gives to advisories.
const errataFile = "updateinfo"

// holding is all that a plan tells of the repositories with one id.
type holding struct {
	id string
	// primary and content are the checksums of the metadata and of the packages. The second may be unknown.
	primary, content string
	names            int
	metadata         map[string]string
	idle             bool
	lists            []BuildList
}

func holdings(p *Plan) map[string]*holding {
	all := map[string]*holding{}
	of := func(id string) *holding {
		if all[id] == nil {
			all[id] = &holding{id: id, metadata: map[string]string{}, idle: p.Basis != nil}
		}
		return all[id]
	}
	for _, in := range p.Inputs {
		if in.Kind == InputRepository {
			of(in.Name).primary += in.Checksum
		}
	}
	if p.Basis != nil {
		for _, r := range p.Basis.Repositories {
			h := of(r.ID)
			h.content, h.names, h.idle, h.lists = h.content+r.Content, h.names+r.Names, h.idle && r.Idle, append(h.lists, r.Builds)
			for kind, checksum := range r.Metadata {
				h.metadata[kind] += checksum
			}
		}
	}
	return all
}

func (h *holding) sameAs(other *holding) bool {
	if h.content != "" && other.content != "" {
		return h.content == other.content
	}
	return h.primary == other.primary
}

// builds returns the whole list, if the plan has it. A repository that is not there has none.
func (h *holding) builds() (all []ListedBuild, known bool) {
	if h == nil {
		return nil, true
	}
	for _, list := range h.lists {
		builds, ok := list.unpack()
		if !ok {
			return nil, false
		}
		all = append(all, builds...)
	}
	return all, len(h.lists) > 0
}

// shelves is what has happened to the builds of the repositories that the runs use.
type shelves struct {
	changes []BuildChange
	// idle holds the changes in the other repositories, which can only describe installed builds.
	idle []BuildChange
	// obsoletes holds the names that each build of a changed repository obsoletes.
	obsoletes map[Package]string
	// rank orders the builds of a name within each changed repository of the new plan.
	rank map[string]map[Package]int
}

func (d *Diff) compareRepositories(older, newer *Plan) shelves {
	was, is := holdings(older), holdings(newer)
	s := shelves{obsoletes: map[Package]string{}, rank: map[string]map[Package]int{}}
	strangers := false
	for id, h := range is {
		strangers = strangers || was[id] == nil && h.idle
	}
	for _, pair := range pairRepositories(was, is) {
		from, to := pair[0], pair[1]
		if (from == nil || from.idle) && (to == nil || to.idle) {
			s.compareIdle(from, to)
			continue
		}
		c := RepositoryChange{Event: Changed}
		var changes []BuildChange
		// The builds of a repository that is gone may be in one that no host knows yet.
		if (from == nil || to == nil || !from.sameAs(to)) && (to != nil || !strangers) {
			changes = s.compare(older, newer, from, to)
		}
		for _, change := range changes {
			if c.Builds == nil {
				c.Builds = map[Delta]int{}
			}
			c.Builds[change.Event]++
		}
		switch {
		case from == nil:
			c.ID, c.Event = to.id, Arrived
		case to == nil:
			c.ID, c.Event = from.id, Left
		default:
			c.ID, c.Metadata = to.id, changedMetadata(from.metadata, to.metadata)
			c.LostMetadata = slices.DeleteFunc(slices.Clone(c.Metadata), func(kind string) bool {
				return to.metadata[kind] != "" && (kind != errataFile || !hasErrata(older) || hasErrata(newer))
			})
			if emptied(from, to) {
				c.Event = Emptied
			} else if from.id != to.id {
				c.Event, c.Was = Renamed, from.id
			} else if from.sameAs(to) && len(c.Metadata) == 0 {
				continue
			}
		}
		d.Repositories = append(d.Repositories, c)
	}
	return s
}

func hasErrata(p *Plan) bool {
	return slices.ContainsFunc(p.Groups, func(g Group) bool { return g.Advisories != nil })
}

// changedMetadata returns the types of the files that were read on both sides, and differ.
func changedMetadata(older, newer map[string]string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(older)), func(kind string) bool {
		now, read := newer[kind]
		return !read || now == older[kind]
	})
}

// emptied goes by names, since a mirror that keeps only the newest builds loses most of its files and no name.
func emptied(from, to *holding) bool {
	const few = 10 // a smaller repository loses half of its names in an ordinary clean-up
	return to.content != "" && !from.sameAs(to) && (to.names == 0 || from.names >= few && to.names*2 < from.names)
}

// pairRepositories pairs them by id, and then each that is gone with a new one of mostly the same builds.
func pairRepositories(was, is map[string]*holding) (pairs [][2]*holding) {
	var fresh []*holding
	for _, id := range slices.Sorted(maps.Keys(is)) {
		if was[id] == nil {
			fresh = append(fresh, is[id])
		}
	}
	for _, id := range slices.Sorted(maps.Keys(was)) {
		to := is[id]
		if to == nil {
			if i := slices.IndexFunc(fresh, was[id].resembles); i >= 0 {
				to = fresh[i]
				fresh = slices.Delete(fresh, i, i+1)
			}
		}
		pairs = append(pairs, [2]*holding{was[id], to})
	}
	for _, to := range fresh {
		pairs = append(pairs, [2]*holding{nil, to})
	}
	return pairs
}

func (h *holding) resembles(other *holding) bool {
	if h.sameAs(other) {
		return true
	}
	was, _ := h.builds()
	is, _ := other.builds()
	left := slices.DeleteFunc(compareLists("", was, "", is), func(c BuildChange) bool { return c.Event != Left })
	return len(left)*2 < len(was)
}

// compare falls back, for a plan without lists, on the names that both plans looked at.
func (s *shelves) compare(older, newer *Plan, from, to *holding) []BuildChange {
	was, ok1 := from.builds()
	is, ok2 := to.builds()
	oldID, newID := idOf(from), idOf(to)
	if !ok1 || !ok2 {
		was, is = lookedAt(older, newer, oldID), lookedAt(newer, older, newID)
	}
	s.rank[newID] = make(map[Package]int, len(is))
	for i, b := range is {
		if s.rank[newID][b.Package] = i; b.Obsoletes != "" {
			s.obsoletes[b.Package] = b.Obsoletes
		}
	}
	changes := compareLists(oldID, was, newID, is)
	s.changes = append(s.changes, changes...)
	return changes
}

func (s *shelves) compareIdle(from, to *holding) {
	if from != nil && to != nil && from.sameAs(to) {
		return
	}
	was, ok1 := from.builds()
	if is, ok2 := to.builds(); ok1 && ok2 {
		s.idle = append(s.idle, compareLists(idOf(from), was, idOf(to), is)...)
	}
}

func idOf(h *holding) string {
	if h == nil {
		return ""
	}
	return h.id
}

func lookedAt(p, other *Plan, id string) (list []ListedBuild) {
	for _, name := range slices.Sorted(maps.Keys(p.Builds)) {
		if _, both := other.Builds[name]; !both {
			continue
		}
		for _, b := range p.Builds[name] {
			if slices.Contains(b.Repos, id) {
				list = append(list, ListedBuild{Package: b.Package})
			}
		}
	}
	return list
}
