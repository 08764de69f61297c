package tasks

import (
	"context"

	"github.com/updrift/updrift/planner/internal/replay"
)

// NotModelled is a task of which nothing is known, for the given reason. The host is
// unknown from there on.
func NotModelled(reason string) replay.Op {
	return newOp("not modelled", []string{reason}, func(_ context.Context, s *replay.State) (*replay.State, *replay.Step) {
		return s.Fail(replay.Failure{Kind: replay.NotModelled, Message: reason})
	})
}
