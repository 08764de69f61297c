package fixes

import (
	"fmt"
	"strings"

	"github.com/updrift/updrift/repo/index"
)

// tail returns the shortest glob that covers a version and not the floor: a
// later series as a whole, a later build by its version, a rebuild by its release.
func tail(stray index.EVR, floor string) string {
	ours, theirs := strings.Split(floor, "."), strings.Split(stray.Version, ".")
	for i := range min(len(ours), len(theirs)-1) {
		if ours[i] != theirs[i] && floor != "" {
			return strings.Join(theirs[:i+1], ".") + ".*"
		}
	}
	if stray.Version == floor || floor == "" {
		return stray.Version + "-" + stray.Release + "*"
	}
	return stray.Version + "*"
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// numbersAbove returns globs that, each followed by a star, match exactly the
// numbers greater than n.
func numbersAbove(n string) []string {
	var globs []string
	for i := len(n) - 1; i >= 0; i-- {
		rest := strings.Repeat("[0-9]", len(n)-1-i)
		switch digit := n[i]; digit {
		case '9':
		case '8':
			globs = append(globs, n[:i]+"9"+rest)
		default:
			globs = append(globs, fmt.Sprintf("%s[%c-9]%s", n[:i], digit+1, rest))
		}
	}
	return append(globs, strings.Repeat("[0-9]", len(n)+1))
}
