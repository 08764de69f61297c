package index

import (
	"iter"
	"slices"

	"github.com/updrift/updrift/repo/internal/flat"
)

// Relation names one of a package's lists of capabilities.
type Relation uint8

// The relations. The last four are the weak ones, which yum 3 ignores.
const (
	Provides    = Relation(flat.Provides)
	Requires    = Relation(flat.Requires)
	Conflicts   = Relation(flat.Conflicts)
	Obsoletes   = Relation(flat.Obsoletes)
	Recommends  = Relation(flat.Recommends)
	Suggests    = Relation(flat.Suggests)
	Supplements = Relation(flat.Supplements)
	Enhances    = Relation(flat.Enhances)
)

// String returns the relation as metadata and listings spell it, such as "requires".
func (r Relation) String() string { return flat.RelationNames[r] }

// ParseRelation is the reverse of String.
func ParseRelation(word string) (Relation, bool) {
	i := slices.Index(flat.RelationNames[:], word)
	return Relation(max(i, 0)), i >= 0
}

// Relations holds a package's lists, by Relation.
type Relations [flat.Files][]Capability

// All yields each list, empty or not.
func (lists *Relations) All() iter.Seq2[Relation, []Capability] {
	return func(yield func(Relation, []Capability) bool) {
		for r, list := range lists {
			if !yield(Relation(r), list) {
				return
			}
		}
	}
}
