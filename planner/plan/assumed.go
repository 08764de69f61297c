package plan

import "strings"

// AssumedRelease stands in the place of the release of a package that an
// assumed host is taken to have, and that no repository shows.
const AssumedRelease = "assumed"

// Assumed reports whether the package is such a stand-in. Its release is no real
// one. Nor is its version, if that is 0.
func (p Package) Assumed() bool { return strings.HasSuffix(p.VersionRelease(), "-"+AssumedRelease) }
