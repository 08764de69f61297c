package repo

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/repo/internal/mirrorlist"
)

// MovedTo returns the definition with another baseurl=, whose yum variables are
// filled in. One that is there already comes back as it is.
func (d Definition) MovedTo(baseURLs []string) Definition {
	var urls []URL
	for _, text := range baseURLs {
		url := NewURL(mirrorlist.Expand(text, func(name string) (string, bool) {
			value, ok := d.Access.Variables[name]
			return value.reveal(), ok
		}))
		url.hide(d.Access.secrets.lines())
		urls = append(urls, url)
	}
	same := func(a, b URL) bool {
		return strings.TrimRight(a.text.reveal(), "/") == strings.TrimRight(b.text.reveal(), "/")
	}
	if !slices.EqualFunc(urls, d.BaseURLs, same) {
		d.BaseURLs, d.MirrorList, d.Metalink = urls, URL{}, URL{}
	}
	return d
}
