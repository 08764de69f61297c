package markup

import (
	"slices"
	"testing"
)

func TestLongTablesLookLikeShortOnes(t *testing.T) {
	grid := [][]string{{"PACKAGE", "ARCH", "VERSION", ""}, {"日本語-libs", "", "1.0 -> 2.0", "DRIFT"}, {" a ", "x86_64", "", ""}, {"é", "noarch", "3", "on pin"}}
	short := align(grid, "  ", 80)
	if long := align(slices.Repeat(grid, longTable), "  ", 80); len(short) != len(grid) || !slices.Equal(long, slices.Repeat(short, longTable)) {
		t.Errorf("short %q, long begins %q", short, long[:min(len(long), len(grid))])
	}
}
