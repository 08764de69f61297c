package conffile

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/updrift/updrift/repo"
)

const reposDir = "/etc/yum.repos.d"

// Repositories turns the sections of a host's files into its repositories.
type Repositories struct {
	*Reader
	Variables map[string]string
	// Inherited holds what [main] says for all.
	Inherited repo.Definition
	// Complete reads what the managers spell differently. It leaves an error in v if the manager drops the repository.
	Complete func(v *Values, d *repo.Definition)

	first map[string]repo.Position
}

// RepoFiles returns the .repo files in each directory of reposdir.
func (r *Reader) RepoFiles(main *Values, defaultDirs string) (files []string, err error) {
	covered := r.Collected || r.tree.Exists(reposDir)
	for _, dir := range main.Words("reposdir", defaultDirs) {
		pattern := path.Join("/", dir.Text, "*.repo")
		found, err := r.Glob(pattern)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 && !isStandard(pattern) && !r.Collected {
			r.Gap("reposdir", Recollect, "%s: reposdir names %s, where no .repo file was captured", dir.At, dir.Text)
		}
		for _, file := range found {
			if content, err := r.Text(file); err == nil && content == "" && !r.Collected && !r.tree.IsLink(file) {
				r.Gap(file, "Copy it again, or delete the copy if the host's is empty too.", "%s is empty, as if it were cut off", file)
			}
		}
		files, covered = append(files, found...), covered || len(found) > 0
	}
	r.ReposUnknown = !covered
	return files, nil
}

// Inherit returns what the repositories take from [main].
func Inherit(main *Values) repo.Definition {
	return repo.Definition{Enabled: main.Bool("enabled", true), NoGroups: !main.Bool("enablegroups", true), Access: access(main, repo.Access{})}
}

var repoID = regexp.MustCompile(`^[A-Za-z0-9_.:-]+$`)

const correctIt = "Correct the file on the host, or set enabled=0 there."

// Add takes a section, or passes over it where the manager would, with a warning.
func (rs *Repositories) Add(s *Section) {
	if at, ok := rs.first[s.Name]; ok {
		rs.Note("%s: %s ignores this second definition of the repository %s; the first is at %s", s.At, rs.Manager, s.Name, at)
		return
	}
	v := rs.Values(s)
	d := repo.Definition{
		ID: s.Name, At: s.At, Enabled: v.Bool("enabled", rs.Inherited.Enabled), Cost: v.Int("cost", 1000), Priority: 99,
		SkipIfUnavailable: v.Bool("skip_if_unavailable", rs.Inherited.SkipIfUnavailable),
		NoGroups:          !v.Bool("enablegroups", !rs.Inherited.NoGroups),
		Access:            access(v, rs.Inherited.Access),
	}
	rs.Complete(v, &d)
	d.SetVariables(rs.Variables)
	// A repository that is meant to be used, and is not, changes the answer in a way that nobody intends.
	report := func(format string, args ...any) { rs.Gap("repositories", correctIt, format, args...) }
	if !d.Enabled {
		report = rs.Note
	}
	switch rs.ReposUnknown = false; {
	case !repoID.MatchString(s.Name):
		report("%s: %s ignores the repository %.80q, whose id is not valid", s.At, rs.Manager, s.Name)
		return
	case v.Err != nil:
		report("%s ignores the repository %s: %v", rs.Manager, s.Name, v.Err)
		return
	case d.Enabled && len(d.BaseURLs) == 0 && d.MirrorList.IsZero() && d.Metalink.IsZero() && !d.SkipIfUnavailable:
		report("%s: the repository %s has no baseurl, mirrorlist or metalink, which stops %s", s.At, s.Name, rs.Manager)
	}
	if rs.first == nil {
		rs.first = map[string]repo.Position{}
	}
	rs.locate(s)
	rs.first[d.ID], rs.Repos = d.At, append(rs.Repos, d)
}

// Reserved reports a section that is written as a repository, under an id that the manager keeps for itself.
func (rs *Repositories) Reserved(s *Section) {
	if v := rs.Values(s); slices.ContainsFunc([]string{"baseurl", "mirrorlist", "metalink"}, v.Has) && v.Bool("enabled", true) {
		rs.Gap("repositories", "Give the repository another id on the host.", "%s: %s skips the repository %s, since that id is reserved", s.At, rs.Manager, s.Name)
	}
}

// trustedExpiry is dnf's default. A cache that may be older is not taken for the repository.
const trustedExpiry = 48 * time.Hour

// access lays a section's settings over those of [main].
func access(v *Values, a repo.Access) repo.Access {
	if v.Has("proxy") {
		a.Proxy = repo.NewURL(v.Text("proxy", ""))
	}
	if v.Has("proxy_password") {
		a.ProxyPassword = repo.NewSecret(v.Text("proxy_password", ""))
	}
	if v.Has("password") {
		a.Password = repo.NewSecret(v.Text("password", ""))
	}
	if seconds, err := strconv.ParseFloat(v.Text("timeout", ""), 64); err == nil && seconds > 0 {
		a.Timeout = time.Duration(min(seconds, 86400) * float64(time.Second))
	}
	if retries, err := strconv.Atoi(v.Text("retries", "")); err == nil && retries > 0 {
		a.Retries = retries
	}
	if expiry := v.Duration("metadata_expire", -1); expiry >= 0 {
		a.KeepsCache = expiry > trustedExpiry
	}
	a.ProxyUsername = v.Text("proxy_username", a.ProxyUsername)
	a.Username = v.Text("username", a.Username)
	a.SSLClientCert = v.Text("sslclientcert", a.SSLClientCert)
	a.SSLClientKey = v.Text("sslclientkey", a.SSLClientKey)
	a.SSLCACert = v.Text("sslcacert", a.SSLCACert)
	a.SSLNoVerify = !v.Bool("sslverify", !a.SSLNoVerify)
	a.RepoGPGCheck = v.Bool("repo_gpgcheck", a.RepoGPGCheck)
	return a
}

// Keys returns the options that a capture must keep, given those that only one manager
// reads: all that are read, less user names and passwords.
func Keys(own []string, fixed map[string][]Fixed) []string {
	keys := append([]string{
		"baseurl", "cachedir", "cost", "enabled", "enablegroups", "exclude", "gpgcheck", "gpgkey", "includepkgs",
		"installonly_limit", "installonlypkgs", "locklist", "metadata_expire", "metalink", "mirrorlist", "multilib_policy",
		"obsoletes", "pluginconfpath", "plugins", "priority", "protected_packages", "proxy", "repo_gpgcheck", "reposdir", "retries",
		"skip_broken", "skip_if_unavailable", "sslcacert", "sslclientcert", "sslclientkey", "sslverify", "timeout", "tsflags",
	}, own...)
	for _, settings := range fixed {
		for _, f := range settings {
			keys = append(keys, f.Key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
