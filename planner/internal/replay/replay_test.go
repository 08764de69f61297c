package replay_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/tasks"
	"github.com/updrift/updrift/planner/internal/txn/txntest"
	"github.com/updrift/updrift/planner/internal/yum"
	"github.com/updrift/updrift/planner/plan"
)

// script is a procedure for the hosts a, b and c, of which nothing is known.
type script func(context.Context, replay.Hosts)

func (script) Hosts() []string { return []string{"a", "b", "c"} }

func (s script) Run(ctx context.Context, hosts replay.Hosts) (replay.Account, error) {
	s(ctx, hosts)
	return replay.Account{}, nil
}

func starts() replay.Starts {
	h := txntest.ParseHost("installed app-1-1\navailable app-2-1; app-3-1; tool-1-1", pkgconf.YumDefaults())
	s := replay.NewState(yum.New(), h, replay.Options{})
	return replay.Starts{"a": s, "b": s}
}

// cohorts replays a script, and writes each cohort with its status.
func cohorts(t *testing.T, s script) (*replay.Run, string) {
	t.Helper()
	run, err := replay.Replay(t.Context(), s, starts())
	if err != nil {
		t.Fatal(err)
	}
	text := ""
	for _, c := range run.Cohorts {
		text += fmt.Sprint(c.Names, c.Status(), " ")
	}
	return run, text
}

func TestTheProcedureDecidesWhetherAFailureStops(t *testing.T) {
	run, got := cohorts(t, func(ctx context.Context, hosts replay.Hosts) {
		for name, h := range hosts {
			failure := h.Try(ctx, replay.Named("try"), tasks.Command("install", "nosuch"))
			rescue := h.Try(ctx, replay.Named("rescue"), tasks.Command("update"))
			installed, removed := rescue.Moved()
			if h.Known() && (!failure.Failed || failure.Changed || !rescue.Changed || txntest.Short(append(installed, removed...)...) != "app-3-1 app-1-1") {
				t.Errorf("replies %+v and %+v", failure, rescue)
			}
			if name == "b" {
				h.Stop(failure)
			}
			h.Do(ctx, replay.Named("later"), tasks.Command("install", "tool"))
		}
	})
	if got != "[a]completes [b]fails [c]not-planned " || run.Cohorts[1].FailedStep().Task.Name != "try" || len(run.Cohorts[1].Installed().Named("tool")) > 0 {
		t.Error(got)
	}
}

func TestATaskIsKnownByItsID(t *testing.T) {
	_, got := cohorts(t, func(ctx context.Context, hosts replay.Hosts) {
		for name, h := range hosts {
			h.Do(ctx, replay.Task{ID: "1", Name: "update " + name}, tasks.Command("update"))
		}
	})
	if got != "[a b]completes [c]not-planned " {
		t.Error(got)
	}
}

func TestAHostHasPinsOfItsOwn(t *testing.T) {
	run, got := cohorts(t, func(ctx context.Context, hosts replay.Hosts) {
		hosts["a"].Pins = goal.NewSet(goal.Pin{Packages: []string{"ap*"}, Version: "9"})
		for _, h := range hosts {
			h.Do(ctx, replay.Task{ID: "1", Own: true}, tasks.Command("install", "app-2"))
		}
	})
	stated, _ := run.Cohorts[0].Pins.For("app")
	named, _ := run.Cohorts[1].Pins.For("app")
	if stated.Version != "9" || named.Version != "2" || !named.Named {
		t.Errorf("%s: %+v, %+v", got, stated, named)
	}
}

func TestARefusedCommandLeavesOnlyItsHostUnknown(t *testing.T) {
	run, _ := cohorts(t, func(ctx context.Context, hosts replay.Hosts) {
		hosts["a"].Do(ctx, replay.Named("odd"), tasks.Command("frobnicate"))
		for _, h := range hosts {
			h.Do(ctx, replay.Named("update"), tasks.Command("update"))
		}
	})
	if a, b := run.Cohorts[0], run.Cohorts[1]; a.Status() != plan.StatusCutShort || len(a.Moment().Steps()) != 1 || b.Status() != plan.StatusCompletes {
		t.Errorf("a %s, b %s", a.Status(), b.Status())
	}
}

func TestAContextReachesTheResolver(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var reply replay.Reply
	_, err := replay.Replay(ctx, script(func(ctx context.Context, hosts replay.Hosts) {
		cancel()
		reply = hosts["a"].Try(ctx, replay.Named("update"), tasks.Command("update"))
	}), starts())
	if !errors.Is(err, context.Canceled) || reply.Changed || !errors.Is(reply.Step.Failure.Err, context.Canceled) {
		t.Errorf("%v, %+v", err, reply)
	}
}
