package nodes

import (
	"regexp"
	"slices"
	"strings"
)

// query is a Kubernetes label selector: every requirement must hold.
type query []requirement

type requirement struct {
	key     string
	values  []string // nil asks only for the key
	negated bool
}

var requirementSyntax = regexp.MustCompile(`^\s*(!?)\s*([\w./-]+)\s*(?:(==?|!=)\s*([\w.-]*)|\s(in|notin)\s*\(([\w.,\s-]*)\))?\s*(?:,|$)`)

func parseQuery(text string) (query, bool) {
	var s query
	for strings.TrimSpace(text) != "" {
		m := requirementSyntax.FindStringSubmatch(text)
		if m == nil || m[1] != "" && m[3]+m[5] != "" {
			return nil, false
		}
		q := requirement{key: m[2], negated: m[1] != "" || m[3] == "!=" || m[5] == "notin"}
		if m[3]+m[5] != "" {
			q.values = strings.Split(strings.Join(strings.Fields(m[4]+m[6]), ""), ",")
		}
		s, text = append(s, q), text[len(m[0]):]
	}
	return s, true
}

func (s query) matches(labels map[string]string) bool {
	return !slices.ContainsFunc(s, func(q requirement) bool {
		value, has := labels[q.key]
		return (has && (q.values == nil || slices.Contains(q.values, value))) == q.negated
	})
}
