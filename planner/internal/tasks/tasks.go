// Package tasks holds the operations that procedures run on hosts: a package
// manager's command line, Ansible's modules, and edits of the settings.
package tasks

import (
	"context"
	"strings"

	"github.com/updrift/updrift/planner/internal/replay"
)

// op is an operation that a name and some words identify.
type op struct {
	key   string
	apply func(context.Context, *replay.State) (*replay.State, *replay.Step)
}

func newOp(name string, words []string, apply func(context.Context, *replay.State) (*replay.State, *replay.Step)) replay.Op {
	return op{name + "\x00" + strings.Join(words, "\x00"), apply}
}

func (o op) Key() string { return o.key }

func (o op) Apply(ctx context.Context, s *replay.State) (*replay.State, *replay.Step) {
	return o.apply(ctx, s)
}
