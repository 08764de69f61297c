package markup

import (
	"strings"

	"github.com/updrift/updrift/report/internal/outline"
)

// Passages writes runs of blocks for a terminal, with a blank line between them and no verdict.
func Passages(passages [][]outline.Block, width int, colour bool) string {
	t := terminal{width: width, colour: colour}
	written := make([]string, len(passages))
	for i, blocks := range passages {
		written[i] = t.blocks(blocks, "")
	}
	return strings.Join(written, "\n")
}
