package tasks

import (
	"context"
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// Ansible's yum module drops the specs that need no work, and calls yum once
// for the rest. It never checks what was installed.

// Present is Ansible's yum module with state=present.
func Present(specs ...string) replay.Op {
	return newOp("present", specs, func(ctx context.Context, s *replay.State) (*replay.State, *replay.Step) {
		return install(ctx, s, specs, false)
	})
}

// Latest is Ansible's yum module with state=latest.
func Latest(specs ...string) replay.Op {
	return newOp("latest", specs, func(ctx context.Context, s *replay.State) (*replay.State, *replay.Step) {
		return install(ctx, s, specs, true)
	})
}

// Absent is Ansible's yum module with state=absent.
func Absent(specs ...string) replay.Op {
	return newOp("absent", specs, func(ctx context.Context, s *replay.State) (*replay.State, *replay.Step) {
		specs := slices.DeleteFunc(slices.Clone(specs), func(spec string) bool { return !has(s.View(), spec) })
		if len(specs) == 0 {
			return s, nil
		}
		after, step := s.Run(ctx, append([]string{"remove"}, specs...))
		if i := slices.IndexFunc(specs, func(spec string) bool { return has(after.View(), spec) }); i >= 0 && step.Failure == nil {
			step.Failure = &replay.Failure{Kind: replay.TaskFailed, Message: specs[i] + " is still installed after its removal"}
		}
		return after, step
	})
}

func install(ctx context.Context, s *replay.State, specs []string, latest bool) (*replay.State, *replay.Step) {
	view := s.View()
	var missing, installed []string
	for _, spec := range specs {
		switch {
		case has(view, spec):
			installed = append(installed, spec)
		case len(view.Available(spec)) > 0:
			missing = append(missing, spec)
		default:
			message := fmt.Sprintf("no package matching %s is available or installed", spec)
			return s.Fail(replay.Failure{Kind: replay.TaskFailed, Message: message, Wanted: []string{spec}})
		}
	}
	if latest && (len(missing) > 0 || slices.ContainsFunc(installed, func(spec string) bool { return due(view, spec) })) {
		missing = append(missing, installed...)
	}
	if len(missing) == 0 {
		return s, nil
	}
	return s.Run(ctx, append([]string{"install"}, missing...))
}

func has(v txn.View, spec string) bool { return len(v.Installed(spec)) > 0 }

// due reports whether `yum check-update` lists a name that the spec matches,
// whatever version the spec asks for.
func due(v txn.View, spec string) bool {
	matches := slices.Concat(v.Installed(spec), v.Available(spec))
	return slices.ContainsFunc(matches, func(p index.Package) bool { return len(v.Updates(p.Name())) > 0 })
}
