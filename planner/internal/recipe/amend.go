package recipe

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
)

// Amend makes a Recipe a replay.Amender.
func (r Recipe) Amend(task string, a replay.Amendment) (replay.Amended, bool) {
	i := slices.IndexFunc(r.Steps, func(s Step) bool { return s.Task.ID == task })
	if i < 0 {
		return replay.Amended{}, false
	}
	var args []string
	for _, arg := range r.Steps[i].Args {
		args = append(args, cmp.Or(a.Replace[arg], arg))
	}
	r.Steps = slices.Clone(r.Steps)
	r.Steps[i].Args = append(args, a.Add...)
	amended := replay.Amended{Procedure: r, Hosts: r.Steps[i].Hosts, Step: i + 1, Text: "yum " + prose.Shell(r.Steps[i].Args...)}
	if len(r.Steps) > 1 {
		amended.Where = "step " + strconv.Itoa(i+1)
	}
	return amended, true
}
