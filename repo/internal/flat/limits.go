package flat

import "fmt"

// Limits on one Table or FileLists. They bound memory, and keep offsets within 32 bits.
const (
	MaxPackages = 1_000_000
	MaxEntries  = 100_000_000 // capabilities and paths, over all packages
	MaxDistinct = 10_000_000  // strings, and likewise capabilities
	MaxText     = 512 << 20   // bytes of distinct strings
	MaxVersions = 1000        // of one name, among what one package provides
)

func checkLimits(packages, entries int, s *Strings) error {
	switch {
	case packages > MaxPackages:
		return fmt.Errorf("more than the limit of %d packages", MaxPackages)
	case entries > MaxEntries:
		return fmt.Errorf("more than the limit of %d dependencies and files", MaxEntries)
	}
	return s.Check()
}

// Check fails once the table has outgrown a limit.
func (t *Strings) Check() error {
	if t.Len() > MaxDistinct || len(t.text) > MaxText {
		return fmt.Errorf("more than the limit of %d distinct strings, or of %d MiB of them", MaxDistinct, MaxText>>20)
	}
	return nil
}

// Check fails once the table has outgrown a limit. Readers of metadata call it as they go.
func (b *Builder) Check() error {
	if len(b.table.Deps) > MaxDistinct {
		return fmt.Errorf("more than the limit of %d distinct dependencies", MaxDistinct)
	}
	if len(b.rare) > MaxDistinct {
		return fmt.Errorf("more than the limit of %d conflicts, obsoletes, weak dependencies and parts of rich ones", MaxDistinct)
	}
	return checkLimits(len(b.table.Packages), b.entries, &b.Strings)
}

// Check fails if a package provides one name so often that matching against it would take quadratic time.
func (t *Table) Check() error {
	for name := range Str(t.Strings.Len()) {
		all := Mentions{t, t.providers.of(name)}
		if all.Len() <= MaxVersions {
			continue
		}
		for _, pkg := range all.Packages() {
			if all.By(pkg).Len() > MaxVersions {
				return fmt.Errorf("%.80s provides %.80q at more than the limit of %d versions", t.Strings.At(t.Packages[pkg].Name), t.Strings.At(name), MaxVersions)
			}
		}
	}
	return nil
}
