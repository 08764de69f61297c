package replay

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/repo/index"
)

// module does what Ansible's yum module does: it drops the specs that need no
// work, and calls yum once for the rest. It never checks what was installed.
func (s *State) module(task string, op Op) (*State, *Step) {
	specs := op.args()
	if op.kind == opAbsent {
		return s.absent(task, specs)
	}
	var missing, installed []string
	for _, spec := range specs {
		switch {
		case s.has(spec):
			installed = append(installed, spec)
		case len(s.Query().Available(spec)) > 0:
			missing = append(missing, spec)
		default:
			message := fmt.Sprintf("no package matching %s is available or installed", spec)
			return s, &Step{Task: task, Before: s, Failure: &Failure{Kind: TaskFailed, Message: message, Wanted: []string{spec}}}
		}
	}
	if op.kind == opLatest && (len(missing) > 0 || slices.ContainsFunc(installed, s.due)) {
		missing = append(missing, installed...)
	}
	if len(missing) == 0 {
		return s, nil
	}
	return s.run(task, append([]string{"install"}, missing...), false)
}

func (s *State) absent(task string, specs []string) (*State, *Step) {
	specs = slices.DeleteFunc(specs, func(spec string) bool { return !s.has(spec) })
	if len(specs) == 0 {
		return s, nil
	}
	after, step := s.run(task, append([]string{"remove"}, specs...), false)
	if i := slices.IndexFunc(specs, after.has); i >= 0 && step.Failure == nil {
		step.Failure = &Failure{Kind: TaskFailed, Message: specs[i] + " is still installed after its removal"}
	}
	return after, step
}

func (s *State) has(spec string) bool { return len(s.Query().Installed(spec)) > 0 }

// due reports whether `yum check-update` lists a name that the spec matches,
// whatever version the spec asks for.
func (s *State) due(spec string) bool {
	matches := slices.Concat(s.Query().Installed(spec), s.Query().Available(spec))
	return slices.ContainsFunc(matches, func(p index.Package) bool { return len(s.Query().Updates(p.Name())) > 0 })
}
