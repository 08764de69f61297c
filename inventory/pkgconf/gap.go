package pkgconf

// Gap is something about a host that is missing or not modelled. It rules out
// the verdict clean.
type Gap struct {
	Subject string
	Message string // a clause
	Advice  string // a sentence that says what to supply
}
