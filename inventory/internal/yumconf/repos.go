package yumconf

import (
	"path"
	"regexp"
	"strconv"
	"time"

	"github.com/updrift/updrift/repo"
)

var repoID = regexp.MustCompile(`^[A-Za-z0-9_.:-]+$`)

// readRepos reads the repositories in yum.conf, then each directory's files by name.
func (r *reader) readRepos(mainFile string, main *values, vars map[string]string) error {
	var files []string
	if mainFile != "" {
		files = append(files, mainFile)
	}
	for _, dir := range main.words("reposdir", "/etc/yum/repos.d /etc/yum.repos.d") {
		pattern := path.Join("/", dir.Text, "*.repo")
		found, err := r.glob(pattern)
		if err != nil {
			return err
		}
		if len(found) == 0 && !isStandard(pattern) {
			r.note("%s: reposdir names %s, where no .repo file was captured", dir.At, dir.Text)
		}
		files = append(files, found...)
	}
	inherited := repo.Definition{Enabled: main.boolean("enabled", true), Access: access(main, repo.Access{})}
	first, defined := map[string]repo.Position{}, false
	for _, file := range files {
		ini, err := r.parse(file, vars)
		if err != nil {
			return err
		}
		for _, s := range ini.sections {
			if s.name != "main" && s.name != "installed" {
				defined = true
				r.addRepo(&values{r: r, section: s}, inherited, first)
			}
		}
	}
	// A host with no repository is given all that there are, which this one does not have.
	if defined && len(r.Repos) == 0 {
		r.gap("repositories", "yum ignores every repository that the host defines; correct their ids or values")
	}
	for i := range r.Repos {
		r.Repos[i].SetVariables(vars)
	}
	r.ReposUnknown = len(r.Repos) == 0
	return nil
}

// addRepo takes a section, or passes over it where yum would, with a warning.
func (r *reader) addRepo(v *values, inherited repo.Definition, first map[string]repo.Position) {
	if !repoID.MatchString(v.name) {
		r.note("%s: yum ignores the repository %.80q, whose id is not valid", v.at, v.name)
		return
	}
	if at, ok := first[v.name]; ok {
		r.note("%s: yum ignores this second definition of the repository %s; the first is at %s", v.at, v.name, at)
		return
	}
	d := r.definition(v, inherited)
	if v.err != nil {
		r.note("yum ignores the repository %s: %v", v.name, v.err)
		return
	}
	if d.Enabled {
		r.checkFixed(v, "repo")
	}
	r.locate(d.ID, v.section)
	first[d.ID], r.Repos = d.At, append(r.Repos, d)
}

func (r *reader) definition(v *values, inherited repo.Definition) repo.Definition {
	d := repo.Definition{
		ID:                v.name,
		At:                v.at,
		Enabled:           v.boolean("enabled", inherited.Enabled),
		Cost:              v.integer("cost", 1000),
		Priority:          99,
		Exclude:           v.words("exclude", ""),
		IncludePkgs:       v.words("includepkgs", ""),
		SkipIfUnavailable: v.boolean("skip_if_unavailable", false),
		BaseURLs:          v.urls("baseurl"),
		MirrorList:        v.url("mirrorlist"),
		Metalink:          v.url("metalink"),
		Access:            access(v, inherited.Access),
	}
	d.Access.GPGKeys = v.urls("gpgkey")
	// The option is the plugin's, so without it yum never looks at the value.
	if priority, err := strconv.Atoi(v.str("priority", "99")); err == nil {
		d.Priority = priority
	} else if r.Priorities {
		v.fail("priority", "a whole number")
	}
	return d
}

// access lays a section's settings over those of [main].
func access(v *values, a repo.Access) repo.Access {
	if o, ok := v.get("proxy"); ok {
		a.Proxy = repo.NewURL(o.text())
	}
	if o, ok := v.get("proxy_password"); ok {
		a.ProxyPassword = repo.NewSecret(o.text())
	}
	if o, ok := v.get("password"); ok {
		a.Password = repo.NewSecret(o.text())
	}
	if seconds, err := strconv.ParseFloat(v.str("timeout", ""), 64); err == nil && seconds > 0 {
		a.Timeout = time.Duration(min(seconds, 86400) * float64(time.Second))
	}
	if retries, err := strconv.Atoi(v.str("retries", "")); err == nil && retries > 0 {
		a.Retries = retries
	}
	a.ProxyUsername = v.str("proxy_username", a.ProxyUsername)
	a.Username = v.str("username", a.Username)
	a.SSLClientCert = v.str("sslclientcert", a.SSLClientCert)
	a.SSLClientKey = v.str("sslclientkey", a.SSLClientKey)
	a.SSLCACert = v.str("sslcacert", a.SSLCACert)
	a.SSLNoVerify = !v.boolean("sslverify", !a.SSLNoVerify)
	a.RepoGPGCheck = v.boolean("repo_gpgcheck", a.RepoGPGCheck)
	return a
}
