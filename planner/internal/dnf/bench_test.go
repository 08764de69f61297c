package dnf

import (
	"path/filepath"
	"testing"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/planner/internal/txn"
)

// BenchmarkUpgrade is what one more host of a fleet costs: a full upgrade of 750 packages against 22,000.
func BenchmarkUpgrade(b *testing.B) {
	all := newCorpus(filepath.Join(repotest.Recorded(b), "dnf-content"))
	h, m := all.host(all.parse([]byte(`{"host": "cs9-streams"}`))), New()
	c := must(m.Parse([]string{"upgrade"}))
	must(m.Resolve(b.Context(), h, c, txn.Options{}))
	b.ReportAllocs()
	for b.Loop() {
		if r := must(m.Resolve(b.Context(), h, c, txn.Options{})); r.Outcome != txn.Changes {
			b.Fatal(r.Problems)
		}
	}
}
