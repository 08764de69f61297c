package fixes

import (
	"context"
	"fmt"
	"strconv"

	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// addExcludes adds words to the main exclude line.
type addExcludes struct {
	values
	place  place
	option string
	// create is set where the section may lack the option.
	create bool
}

func (c addExcludes) Key() string {
	return c.key(plan.FixExclude, c.place.file, c.option, strconv.FormatBool(c.create))
}

func (c addExcludes) Join(next change) (change, bool) {
	o, ok := next.(addExcludes)
	return addExcludes{c.and(o.values), c.place, c.option, c.create}, ok && o.place == c.place
}

func (c addExcludes) Apply(_ context.Context, s scenario.Scenario, hosts []string) (scenario.Scenario, error) {
	return editSettings(s, hosts, func(h *txn.Host) { h.Config.Exclude = txn.EditPatterns(h.Config.Exclude, nil, c.values, c.place.file) })
}

func (c addExcludes) Write(_ context.Context, _ scenario.Scenario, hosts []string) ([]plan.FixAction, error) {
	e := c.place.addExcludes(c.option, c.values)
	if c.create {
		e = c.place.needExcludes(c.option).then(e)
	}
	return c.written(plan.FixExclude, hosts, fmt.Sprintf("Add %s to the excludes in %s.", prose.List(c.values), c.place.file), e), nil
}
