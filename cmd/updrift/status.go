package main

import (
	"fmt"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/planner"
)

// status is an exit status. A command returns one as its error to end with it
// in silence.
type status int

const (
	statusOK       status = 0
	statusError    status = 1
	statusUsage    status = 2
	statusFindings status = 3
	statusUnknown  status = 4
)

func (s status) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// usagef returns a fault in the command line.
func usagef(format string, args ...any) error {
	return &planner.UsageError{Message: fmt.Sprintf(format, args...)}
}

func onUsageError(_ *cli.Context, err error, _ bool) error { return usagef("%v", err) }

// The ends of the commands' help texts.
const (
	plainStatuses = `Exit status:
  0  done
  1  updrift could not do its job
  2  wrong usage`

	gateStatuses = `Exit status:
  0  nothing at or above --fail-on
  1  updrift could not do its job
  2  wrong usage
  3  findings at or above --fail-on
  4  no such finding, but the answer rests on something unknown`
)
