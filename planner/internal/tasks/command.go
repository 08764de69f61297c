package tasks

import (
	"context"
	"fmt"
	"strings"

	"github.com/updrift/updrift/planner/internal/replay"
)

// Command is a command line of the host's package manager, without the program.
func Command(args ...string) replay.Op {
	return newOp("command", args, func(ctx context.Context, s *replay.State) (*replay.State, *replay.Step) {
		return s.Run(ctx, args)
	})
}

// StrictCommand is a Command whose task also fails on any line
// "No package ... available", although the manager exits 0.
func StrictCommand(args ...string) replay.Op {
	return newOp("strict", args, func(ctx context.Context, s *replay.State) (*replay.State, *replay.Step) {
		after, step := s.Run(ctx, args)
		if step.Failure == nil && len(step.Result.Unmatched) > 0 {
			wanted := step.Result.Unmatched
			message := fmt.Sprintf("%s says: No package %s available", s.Manager.Dialect().Name, strings.Join(wanted, ", "))
			step.Failure = &replay.Failure{Kind: replay.TaskFailed, Message: message, Wanted: wanted}
		}
		return after, step
	})
}
