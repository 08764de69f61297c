package tasks

import (
	"context"

	"github.com/updrift/updrift/planner/internal/replay"
)

// Exclude adds words to the main exclude= line.
func Exclude(words ...string) replay.Op {
	return newOp("exclude", words, func(_ context.Context, s *replay.State) (*replay.State, *replay.Step) {
		return s.EditExcludes(nil, words), nil
	})
}

// Unexclude takes words out of the main exclude= line.
func Unexclude(words ...string) replay.Op {
	return newOp("unexclude", words, func(_ context.Context, s *replay.State) (*replay.State, *replay.Step) {
		return s.EditExcludes(words, nil), nil
	})
}
