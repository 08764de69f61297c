package yum

import (
	"context"

	"github.com/updrift/updrift/planner/internal/txn"
)

// manager is yum, with what it remembers from one resolution to the next.
type manager struct{ memo memo }

// New returns yum 3.4.3. Hosts that share one save each other work.
func New() txn.Manager { return new(manager) }

func (*manager) Dialect() *txn.Dialect { return &dialect }

func (*manager) Parse(args []string) (txn.Command, error) { return parse(args) }

func (m *manager) Resolve(ctx context.Context, h txn.Host, c txn.Command, o txn.Options) (txn.Result, error) {
	return newWorld(h, c.(command), &m.memo).answer(ctx, c.(command), o)
}

func (m *manager) View(h txn.Host, c txn.Command) txn.View {
	own, _ := c.(command)
	return &view{newWorld(h, own, &m.memo)}
}
