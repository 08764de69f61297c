package plan

import (
	"path/filepath"
	"slices"
)

// Delta is what has happened to a file, a build or a repository since a plan was made.
type Delta string

// The deltas.
const (
	Arrived  Delta = "arrived"
	Left     Delta = "left"
	Changed  Delta = "changed"
	Replaced Delta = "replaced" // by another file of the same name, version and release
	Renamed  Delta = "renamed"
	Emptied  Delta = "emptied" // it has lost all its packages, or most of their names
)

// Edit is a file that has come, gone or changed.
type Edit struct {
	Kind  InputKind `json:"kind"`
	Event Delta     `json:"event"`
	// Source has the first line that differs, where that is known.
	Source Source `json:"source"`
}

// CompareFiles returns the edits from one list of inputs to another. Files may have
// moved, so they are paired by path, then by name, and then in order.
func CompareFiles(older, newer []Input) []Edit {
	notFile := func(in Input) bool { return !in.IsFile() }
	older, newer = slices.DeleteFunc(slices.Clone(older), notFile), slices.DeleteFunc(slices.Clone(newer), notFile)
	var edits []Edit
	for _, key := range []func(Input) string{
		func(in Input) string { return filepath.Clean(in.Name) },
		func(in Input) string { return tail(in.Name) },
		func(in Input) string {
			if inVariablesDir(in.Name) {
				return tail(in.Name) // its name says whose variables it holds
			}
			return ""
		},
	} {
		waiting := map[[2]string][]int{}
		for i, in := range older {
			k := [2]string{string(in.Kind), key(in)}
			waiting[k] = append(waiting[k], i)
		}
		newer = slices.DeleteFunc(newer, func(in Input) bool {
			k := [2]string{string(in.Kind), key(in)}
			if len(waiting[k]) == 0 {
				return false
			}
			was := &older[waiting[k][0]]
			if waiting[k] = waiting[k][1:]; was.Checksum != in.Checksum {
				edits = append(edits, Edit{in.Kind, Changed, Source{in.Name, firstEdit(was.Lines, in.Lines)}})
			}
			*was = Input{}
			return true
		})
		older = slices.DeleteFunc(older, func(in Input) bool { return in == Input{} })
	}
	for _, in := range older {
		edits = append(edits, Edit{in.Kind, Left, Source{File: in.Name}})
	}
	for _, in := range newer {
		edits = append(edits, Edit{in.Kind, Arrived, Source{File: in.Name}})
	}
	return edits
}

// tail returns a path from its directory of variables on, or else its last element.
func tail(path string) string {
	if dir := filepath.Dir(path); inVariablesDir(path) {
		return filepath.Join(tail(dir), filepath.Base(path))
	}
	return filepath.Base(path)
}

func inVariablesDir(path string) bool {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if name := filepath.Base(dir); name == "group_vars" || name == "host_vars" {
			return true
		}
	}
	return false
}

// firstEdit returns the first line at which two files' marks differ, or 0.
func firstEdit(older, newer string) int {
	if older == "" || newer == "" || older == newer {
		return 0
	}
	i := 0
	for i < min(len(older), len(newer)) && older[i] == newer[i] {
		i++
	}
	return i/2 + 1
}

// String says what has happened, as in "inventory.ini:12 has changed".
func (e Edit) String() string {
	if e.Event == Changed {
		return e.Source.String() + " has changed"
	}
	if e.Event == Left {
		return e.Source.File + " is no longer read"
	}
	return e.Source.File + " is new"
}
