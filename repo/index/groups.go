package index

import (
	"io"

	"github.com/updrift/updrift/repo/internal/xmlsplit"
)

// Groups is what a comps.xml says that bears on a transaction, in its order.
type Groups struct {
	Groups       []Group
	Environments []Environment
}

// Group is a named set of packages.
type Group struct {
	ID, Name string
	Members  []Member
}

// Member is a package's name in a Group.
type Member struct {
	Name     string
	Type     MemberType
	Requires string // the package that a Conditional member comes with
}

// MemberType says when a Member is installed.
type MemberType uint8

// The types of member. One that names none is Mandatory.
const (
	Mandatory MemberType = iota
	Default
	Optional
	Conditional
)

var memberTypes = map[string]MemberType{"": Mandatory, "mandatory": Mandatory, "default": Default, "optional": Optional, "conditional": Conditional}

// Environment is a named set of groups, by id.
type Environment struct {
	ID, Name        string
	Groups, Options []string
}

const maxGroups = 64 << 20

// ParseGroups reads a comps.xml.
func ParseGroups(r io.Reader) (Groups, error) {
	var all Groups
	s := xmlsplit.NewScanner(limit(r, maxGroups))
	s.Doctype = true
	s.Root("comps")
	for element := range s.Children {
		switch string(element) {
		case "group":
			all.Groups = append(all.Groups, readGroup(s))
		case "environment":
			all.Environments = append(all.Environments, readEnvironment(s))
		}
	}
	if err := s.Close(); err != nil {
		return Groups{}, err
	}
	return all, nil
}

func readGroup(s *xmlsplit.Scanner) (g Group) {
	for element := range s.Children {
		if string(element) != "packagelist" {
			readTitle(s, element, &g.ID, &g.Name)
			continue
		}
		for element := range s.Children {
			// No setting selects a member of an unknown type.
			if kind, known := memberTypes[string(s.Attr("type"))]; known && string(element) == "packagereq" {
				requires := string(s.Attr("requires"))
				g.Members = append(g.Members, Member{s.Word(), kind, requires})
			}
		}
	}
	return g
}

func readEnvironment(s *xmlsplit.Scanner) (e Environment) {
	for element := range s.Children {
		switch string(element) {
		case "grouplist":
			e.Groups = append(e.Groups, readGroupIDs(s)...)
		case "optionlist":
			e.Options = append(e.Options, readGroupIDs(s)...)
		default:
			readTitle(s, element, &e.ID, &e.Name)
		}
	}
	return e
}

func readTitle(s *xmlsplit.Scanner, element []byte, id, name *string) {
	switch {
	case string(element) == "id":
		*id = s.Word()
	case string(element) == "name" && s.Attr("xml:lang") == nil:
		*name = s.Word()
	}
}

func readGroupIDs(s *xmlsplit.Scanner) (ids []string) {
	for element := range s.Children {
		if string(element) == "groupid" {
			ids = append(ids, s.Word())
		}
	}
	return ids
}
