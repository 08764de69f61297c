package repo

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/updrift/updrift/repo/internal/fetch"
)

// place is where a definition points, in a comparable form that ignores the
// order of base URLs, a final slash, and users and passwords.
type place struct {
	public string // the URLs without credentials, one a line
	hidden Secret // their queries and askers: a masked value may be a token, or may choose the content
}

func (d Definition) place() place {
	var public, hidden []string
	for _, u := range d.urls() {
		address, query, hasQuery := strings.Cut(u.String(), "?")
		if address = strings.TrimRight(address, "/"); hasQuery {
			address += "?" + query
			_, whole, _ := strings.Cut(u.text.reveal(), "?")
			hidden = append(hidden, whole)
		}
		public = append(public, address)
		if !u.asker.IsZero() {
			hidden = append(hidden, u.asker.reveal())
		}
	}
	lines := func(s []string) string {
		slices.Sort(s)
		return strings.Join(slices.Compact(s), "\n")
	}
	return place{lines(public), NewSecret(lines(hidden))}
}

// placeOf is the reverse of urls. It masks what an older manifest left in the open.
func placeOf(urls []string) place {
	var d Definition
	for _, u := range urls {
		d.BaseURLs = append(d.BaseURLs, NewURL(u))
	}
	return place{public: d.place().public}
}

// has reports whether a text is part of one of p's URLs, each with a final slash.
func (p place) has(text string) bool {
	return text != "" && p.public != "" && slices.ContainsFunc(p.urls(), func(u string) bool { return strings.Contains(u+"/", text) })
}

// revealed returns a definition of the same addresses, in which no variable is secret.
func (d Definition) revealed() (plain Definition) {
	for _, u := range d.urls() {
		plain.BaseURLs = append(plain.BaseURLs, URL{text: u.text})
	}
	return plain
}

func (p place) urls() []string { return strings.Split(p.public, "\n") }
func (p place) String() string { return strings.Join(p.urls(), ", ") }

// mirrorSource returns the list of mirrors that yum would read, if any.
func (d Definition) mirrorSource() URL { return cmp.Or(d.Metalink, d.MirrorList) }

func (d Definition) urls() []URL {
	return slices.DeleteFunc(append(slices.Clone(d.BaseURLs), d.mirrorSource()), URL.IsZero)
}

// isFile reports whether the address needs no network.
func (u URL) isFile() bool {
	text := strings.ToLower(u.text.reveal())
	return strings.HasPrefix(text, "file:") || strings.HasPrefix(text, "/")
}

// parse takes a bare path for a file, as yum does for a mirror list.
func (u URL) parse() (*url.URL, error) {
	if text := u.text.reveal(); strings.HasPrefix(text, "/") {
		return &url.URL{Scheme: "file", Path: text}, nil
	}
	address, err := fetch.Parse(u.text.reveal())
	if err != nil && !u.secrets.IsZero() {
		err = fmt.Errorf("%s is not a valid http, https or file URL", u)
	}
	return address, err
}
