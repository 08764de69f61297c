package facts

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var loosePart = regexp.MustCompile(`\d+|[a-z]+|[^\da-z.]+`)

// CompareLoose orders versions as Ansible's version test does on Python 2,
// which is not rpm's order: any text, even "-" or "*", is above any number.
func CompareLoose(a, b string) int {
	return slices.CompareFunc(loosePart.FindAllString(a, -1), loosePart.FindAllString(b, -1), compareLooseParts)
}

func compareLooseParts(a, b string) int {
	aNumber, bNumber := isDigit(a[0]), isDigit(b[0])
	switch {
	case aNumber && bNumber:
		a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	case aNumber:
		return -1
	case bNumber:
		return 1
	}
	return cmp.Compare(a, b)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Below reports whether a is the lower version, in that order.
func Below(a, b string) bool { return a != b && CompareLoose(a, b) < 0 }
