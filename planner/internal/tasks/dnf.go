package tasks

import (
	"context"
	"encoding/json"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
)

// DNF is Ansible's dnf module, in which its yum and package modules end up on a dnf host.
func DNF(t txn.DNFTask) replay.Op {
	key, _ := json.Marshal(t) //nolint:errchkjson // it holds only strings, numbers and flags
	return newOp("dnf", []string{string(key)}, func(ctx context.Context, s *replay.State) (*replay.State, *replay.Step) {
		return runDNF(ctx, s, t)
	})
}

func runDNF(ctx context.Context, s *replay.State, t txn.DNFTask) (*replay.State, *replay.Step) {
	runner, ok := s.Manager.(txn.TaskRunner)
	if !ok {
		return s.Fail(replay.Failure{Kind: replay.TaskFailed, Message: "Ansible's dnf module needs dnf, and the host has " + string(s.Manager.Dialect().Name)})
	}
	c, err := runner.Task(t)
	if err != nil {
		return s.Fail(replay.Failure{Kind: replay.NotModelled, Message: err.Error()})
	}
	return s.RunCommand(ctx, c)
}
