package fixes

import (
	"context"
	"errors"
	"strings"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// change is a kind of action. Each kind is a type in a file action_KIND.go.
type change interface {
	// Key is the same for changes that do the same.
	Key() string
	// Values are the words, lines or ids that the change is about.
	Values() []string
	// Apply returns the scenario with the change made on some hosts. Its error
	// is errImpossible, or else a fault of updrift's own.
	Apply(ctx context.Context, s scenario.Scenario, hosts []string) (scenario.Scenario, error)
	// Write says what to type, given the scenario before the change. It may
	// split the hosts.
	Write(ctx context.Context, before scenario.Scenario, hosts []string) ([]plan.FixAction, error)
}

// errImpossible says that a change cannot be made, so that it is no fix.
var errImpossible = errors.New("the change cannot be made")

// action is a change on some hosts.
type action struct {
	change
	hosts []string
}

// values gives a change its Values.
type values []string

func (v values) Values() []string { return v }

func (v values) key(kind plan.FixKind, place ...string) string {
	return string(kind) + "\x00" + strings.Join(place, "\x00") + "\x00" + strings.Join(v, "\x00")
}

// written returns an action that has commands.
func (v values) written(kind plan.FixKind, hosts []string, summary string, commands, undo []string) ([]plan.FixAction, error) {
	return []plan.FixAction{{Kind: kind, Hosts: hosts, Values: v, Summary: summary, Commands: commands, Undo: undo}}, nil
}

// editSettings applies a change that needs only a copy of each host.
func editSettings(s scenario.Scenario, hosts []string, edit func(*txn.Host)) (scenario.Scenario, error) {
	return s.Edit(hosts, func(before *replay.State) (*replay.State, error) {
		h := before.Host
		edit(&h)
		return before.With(h), nil
	})
}
