// Package recipetest replays a few lines on one host, for the tests of what reads a run.
package recipetest

import (
	"strings"
	"testing"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/dnf"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/recipe"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn/txntest"
	"github.com/updrift/updrift/planner/internal/yum"
)

// Case is a host in txntest's notation, with " | " between its lines, and a step for it.
// A step that begins with dnf makes it a dnf host.
type Case struct {
	Host string
	Step string
	// Pins are words such as app=1.2.
	Pins string
}

// Replay runs the case.
func (c Case) Replay(t *testing.T) *replay.Run {
	t.Helper()
	manager, config := yum.New(), pkgconf.YumDefaults()
	if strings.HasPrefix(c.Step, "dnf ") {
		manager, config = dnf.New(), pkgconf.DNFDefaults()
		config.DNF.Best = true
	}
	var pins []goal.Pin
	for word := range strings.FieldsSeq(c.Pins) {
		name, version, _ := strings.Cut(word, "=")
		pins = append(pins, goal.Pin{Packages: []string{name}, Version: version})
	}
	r := recipe.Recipe{Pins: goal.NewSet(pins...)}
	err := r.Add(recipe.Written{Line: c.Step}, []string{"a"}, func(string) recipe.Reading { return recipe.Reading{Manager: manager, Line: c.Step} })
	if err != nil {
		t.Fatal(err)
	}
	start := replay.NewState(manager, txntest.ParseHost(strings.ReplaceAll(c.Host, " | ", "\n"), config), replay.Options{})
	run, err := replay.Replay(t.Context(), r, replay.Starts{"a": start})
	if err != nil {
		t.Fatal(err)
	}
	return run
}
