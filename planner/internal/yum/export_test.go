package yum

// EndsOtherwise resolves under so many other orders, whether or not the first run saw
// a reason to, and reports whether one ends differently.
func EndsOtherwise(h Host, c Command, orders int) bool {
	w := newWorld(h, c)
	if checkRepos(h.Repos, c) != nil {
		return false
	}
	return w.endsOtherwise(c, w.resolve(c, 0, false), orders)
}

// Reruns returns how many other orders Resolve would try at most.
func Reruns(h Host, c Command) int { return newWorld(h, c).resolve(c, 0, false).order.reruns() }

// GlobMatch is exported for its fuzz test.
var GlobMatch = globMatch
