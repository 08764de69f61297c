package yum

// arch is a rung on the ladder of architectures that an x86_64 host accepts, best first.
type arch uint8

const (
	foreign arch = iota // not on the ladder
	amd64
	athlon
	i686
	i586
	i486
	i386
	noarch
)

func parseArch(name string) arch {
	switch name {
	case "x86_64":
		return amd64
	case "noarch":
		return noarch
	case "athlon":
		return athlon
	case "i686":
		return i686
	case "i586":
		return i586
	case "i486":
		return i486
	case "i386":
		return i386
	}
	return foreign
}

func (a arch) is32Bit() bool { return athlon <= a && a <= i386 }

// parallel reports whether builds of one name for a and b can be installed side by side.
func (a arch) parallel(b arch) bool {
	return a == amd64 && b.is32Bit() || b == amd64 && a.is32Bit()
}

// distance is 1 to a itself and one more for each rung down; 0 means that b is out of reach.
func (a arch) distance(b arch) int {
	if a == foreign || b < a {
		return 0
	}
	return int(b-a) + 1
}
