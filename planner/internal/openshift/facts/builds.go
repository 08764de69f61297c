package facts

// Builds names, for each release, the first build of openshift-ansible with
// some behaviour. Every build of a release that is not named has it.
type Builds map[Release]string

// Include reports whether the installer has the behaviour.
func (b Builds) Include(i Installer) bool {
	first, ok := b[i.Release()]
	return !ok || i.AtLeast(first)
}
