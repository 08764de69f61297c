package dnfconf

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/internal/conffile"
	"github.com/updrift/updrift/repo"
)

// readRepos reads the repositories in dnf.conf, then the files of all directories in one order.
func (r reader) readRepos(mainFile string, main *conffile.Values) error {
	files, err := r.RepoFiles(main, "/etc/yum.repos.d /etc/yum/repos.d /etc/distro.repos.d")
	if err != nil {
		return err
	}
	elements := func(file string) []string { return strings.Split(strings.TrimSuffix(file, ".repo"), "/") }
	slices.SortFunc(files, func(a, b string) int { return slices.Compare(elements(a), elements(b)) })
	if mainFile != "" {
		files = append([]string{mainFile}, files...)
	}
	repos := conffile.Repositories{Reader: r.Reader, Variables: r.vars, Inherited: conffile.Inherit(main), Complete: complete}
	repos.Inherited.SkipIfUnavailable = main.Bool("skip_if_unavailable", false)
	for _, file := range files {
		ini, err := r.parse(file)
		if err != nil {
			r.Gap("repositories", "Correct the file on the host.", "dnf passes over a whole file of repositories: %v", err)
			continue
		}
		for _, s := range ini.Sections {
			if s.Name != "main" {
				repos.Add(s)
			} else {
				repos.Reserved(s)
			}
		}
	}
	return nil
}

func complete(v *conffile.Values, d *repo.Definition) {
	d.Exclude, d.IncludePkgs = excludes(v), v.Patterns("includepkgs")
	d.Priority, d.ModuleHotfixes = v.Int("priority", d.Priority), v.Bool("module_hotfixes", false)
	d.BaseURLs, d.Access.GPGKeys = urls(v, "baseurl"), urls(v, "gpgkey")
	d.MirrorList, d.Metalink = repo.NewURL(v.Text("mirrorlist", "")), repo.NewURL(v.Text("metalink", ""))
	d.Access.MetalinkOptional = true
}

func urls(v *conffile.Values, key string) (list []repo.URL) {
	texts := v.Strings(key, "")
	for i, text := range texts {
		switch {
		case strings.HasPrefix(text, "/"):
			text = "file://" + text
		case i > 0 && !strings.Contains(text, "://") && strings.Contains(text, "@"):
			// The rest of a password with a space. Joined again, it is masked with the first part.
			texts[i] = texts[i-1] + "%20" + text
			list[len(list)-1] = repo.NewURL(texts[i])
			continue
		case i > 0 && !strings.Contains(text, "://") && text[0] != '$':
			texts[i] = texts[i-1] // no address, such as the words of a comment
			continue
		}
		list = append(list, repo.NewURL(text))
	}
	return list
}
