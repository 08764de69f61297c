package yumconf

import (
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/updrift/updrift/inventory/internal/conffile"
	"github.com/updrift/updrift/repo"
)

// readRepos reads the repositories in yum.conf, then each directory's files by name.
func (r reader) readRepos(mainFile string, main *conffile.Values) error {
	files, err := r.RepoFiles(main, "/etc/yum/repos.d /etc/yum.repos.d")
	if err != nil {
		return err
	}
	if mainFile != "" {
		files = append([]string{mainFile}, files...)
	}
	repos := conffile.Repositories{Reader: r.Reader, Variables: r.vars, Inherited: conffile.Inherit(main), Complete: r.complete}
	for _, file := range files {
		ini, err := r.parse(file)
		if err != nil {
			return err
		}
		for _, s := range ini.Sections {
			if s.Name != "main" && s.Name != "installed" {
				repos.Add(s)
			} else {
				repos.Reserved(s)
			}
		}
	}
	return nil
}

func (r reader) complete(v *conffile.Values, d *repo.Definition) {
	d.Exclude, d.IncludePkgs = v.Patterns("exclude"), v.Patterns("includepkgs")
	d.BaseURLs, d.MirrorList, d.Metalink = urls(v, "baseurl"), url(v, "mirrorlist"), url(v, "metalink")
	d.Access.GPGKeys = urls(v, "gpgkey")
	d.NoGroups = false // groups are not modelled for yum
	urls(v, "gpgcakey")
	checkTypes(v)
	// The option is the plugin's, so without it yum never looks at the value.
	if priority, err := strconv.Atoi(v.Text("priority", "99")); err == nil {
		d.Priority = priority
	} else if r.Priorities {
		v.Fail("priority", "a whole number")
	}
	if d.Enabled && v.Err == nil {
		v.Expect(fixed["repo"])
	}
}

// urls reads a list of addresses, which yum lets be quoted.
func urls(v *conffile.Values, key string) []repo.URL {
	texts := v.Strings(key, "")
	if joined := strings.Join(texts, " "); strings.ContainsAny(joined, `"'`) {
		var err error
		if texts, err = shellquote.Split(joined); err != nil {
			v.Fail(key, "a list of URLs, with every quote closed")
		}
	}
	var list []repo.URL
	for _, text := range texts {
		list = append(list, checked(v, key, strings.ReplaceAll(text, " ", "%20")))
	}
	return list
}

func url(v *conffile.Values, key string) repo.URL {
	if v.Has(key) {
		return checked(v, key, v.Text(key, ""))
	}
	return repo.URL{}
}

func checked(v *conffile.Values, key, text string) repo.URL {
	switch scheme, _, _ := strings.Cut(strings.ToLower(text), ":"); {
	case scheme == "http" || scheme == "https" || scheme == "ftp" || scheme == "file":
	case strings.HasPrefix(text, "$"): // a variable that the collector withheld
	default:
		v.Fail(key, "an http, https, ftp or file URL")
	}
	return repo.NewURL(text)
}
