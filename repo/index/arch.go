package index

import (
	"slices"
	"strings"
)

// families lists, best first, what the machines of one kind can install. A machine
// takes its own architecture and those after it.
var families = []struct {
	base   string // $basearch
	arches []string
}{
	{"x86_64", []string{"x86_64", "athlon", "i686", "i586", "i486", "i386"}},
	{"i386", []string{"athlon", "i686", "i586", "i486", "i386"}},
	{"x86_64", []string{"x86_64_v4", "x86_64_v3", "x86_64_v2", "x86_64", "athlon", "i686", "i586", "i486", "i386"}},
	{"x86_64", []string{"ia32e", "x86_64", "athlon", "i686", "i586", "i486", "i386"}},
	{"x86_64", []string{"amd64", "x86_64", "athlon", "i686", "i586", "i486", "i386"}},
	{"aarch64", []string{"aarch64"}},
	{"ppc64le", []string{"ppc64le"}},
	{"s390x", []string{"s390x", "s390"}},
	{"s390", []string{"s390"}},
	{"ppc64", []string{"ppc64", "ppc"}},
	{"ppc64", []string{"ppc64p7", "ppc64", "ppc"}},
	{"ppc", []string{"ppc"}},
	{"armhfp", []string{"armv7hnl", "armv7hl", "armv6hl"}},
	{"arm", []string{"armv7l", "armv6l", "armv5tel"}},
	{"riscv64", []string{"riscv64"}},
	{"loongarch64", []string{"loongarch64"}},
	{"ia64", []string{"ia64"}},
}

// Arches returns the architectures of the packages that a machine can install,
// best first and ending in noarch. It returns nil for an unknown machine.
func Arches(machine string) []string {
	if _, arches := familyOf(machine); arches != nil {
		return append(slices.Clone(arches), "noarch")
	}
	return nil
}

// BaseArch returns $basearch on a machine of some architecture, or "" if that is unknown.
func BaseArch(machine string) string {
	base, _ := familyOf(machine)
	return base
}

// IsArch reports whether a word is an architecture that packages have.
func IsArch(word string) bool {
	return word == "noarch" || word == "src" || word == "nosrc" || BaseArch(word) != ""
}

// Is64Bit gives libsolv's colour of an architecture other than noarch, which has both.
func Is64Bit(arch string) bool { return strings.Contains(arch, "64") || arch == "s390x" }

// familyOf takes the family in which the machine stands nearest to the top.
func familyOf(machine string) (base string, arches []string) {
	best := -1
	for _, f := range families {
		if i := slices.Index(f.arches, machine); i >= 0 && (best < 0 || i < best) {
			best, base, arches = i, f.base, f.arches[i:]
		}
	}
	return base, arches
}
