package inventory_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/inventory/pkgconf"
)

const dnfHost = `
-- etc/os-release --
ID="rocky"
ID_LIKE="rhel centos fedora"
VERSION_ID="9.3"
PLATFORM_ID="platform:el9"
-- etc/yum.conf -> dnf/dnf.conf --
-- etc/dnf/dnf.conf --
[main]
best=on
excludepkgs=a* ; b
exclude="c,
  d"
Obsoletes=0
strict=0
installonlypkgs=mine
skip_if_unavailable=True
-- etc/dnf/vars/Site --
east
-- etc/dnf/protected.d/sudo.conf --
sudo
-- etc/dnf/modules.d/web.module --
[web]
name=web
stream=1.10
profiles=min,common
state=enabled
-- etc/dnf/modules.d/db.module --
[db]
name=db
stream=
profiles=
state=disabled
-- etc/yum.repos.d/a-b.repo --
[late]
metalink=https://example.com/$releasever${absent:+x}/${absent:-$basearch}
-- etc/yum.repos.d/a.repo --
[early-${Site}]
baseurl=/srv/$Site/$site
enabled=0 # off
priority=10 # first
module_hotfixes=1
`

const dnfPackages = `-- packages.txt --
package rocky-release-0:9.3-1.el9.noarch
provides system-release(releasever) = 9
reason user
package kernel-0:2-1.el9.aarch64
recommends (a if b)
vendor Rocky
buildtime 17
reason weak-dependency
package kernel-0:1-1.el9.aarch64
`

func describeDNF(s *inventory.Settings) string {
	lines := []string{fmt.Sprint(s.Exclude, s.DNF.Best, s.Obsoletes, s.SkipBroken, s.InstallOnly[6:], s.Protected), fmt.Sprint(s.Modules)}
	for _, d := range s.Repos {
		lines = append(lines, fmt.Sprint([]any{d.ID, d.Enabled, d.Priority, d.ModuleHotfixes, d.SkipIfUnavailable, d.BaseURLs, d.Metalink}))
	}
	return strings.Join(lines, "\n")
}

func TestDNFHost(t *testing.T) {
	h := mustLoadHost(t, hostFiles(t, dnfHost+dnfPackages))
	wantPrinted(t, "settings", describeDNF(h.Settings), strings.TrimSpace(`
[{a* /etc/dnf/dnf.conf:3} {; /etc/dnf/dnf.conf:3} {b /etc/dnf/dnf.conf:3} {c /etc/dnf/dnf.conf:4} {d /etc/dnf/dnf.conf:5}] true true true [mine] [dnf sudo]
{map[db:{ [] true} web:{1.10 [common min] false}] platform:el9 [] []}
[early-east true 10 true true [file:///srv/east/$site] ]
[late true 99 false true [] https://example.com/9/aarch64]`))
	wantPrinted(t, "records", []any{h.Records.Reasons, h.Records.Order, h.Records.HistoryUnknown, h.Gaps, h.Settings.DNF.Release == pkgconf.RHELDNF(9, 3)},
		"[map[{kernel aarch64}:weak-dependency {rocky-release noarch}:user] [kernel-0:2-1.el9.aarch64 kernel-0:1-1.el9.aarch64] false [] true]")
	wantMention(t, h.Notes, "a.repo:3: dnf passes over enabled")
}

func TestDNFGaps(t *testing.T) {
	const host = "-- packages.txt --\ndnf-4.14.0-8.el9.noarch\n"
	const conf = "-- etc/dnf/dnf.conf --\n[main]\n"
	for files, want := range map[string]string{
		"python3-dnf-plugin-versionlock-4.3.0-1.el9.noarch\n":                                        "versionlock",
		conf + "module_obsoletes=1":                                                                  "",
		conf + "-- etc/dnf/plugins/copr.conf --\n[main]":                                             "",
		conf + "-- etc/dnf/plugins/local.conf --\n[main]":                                            "local",
		conf + "-- etc/dnf/plugins/kpatch.conf --\n[main]\nautoupdate=True":                          "autoupdate",
		conf + "-- etc/dnf/aliases.d/USER.conf --\n[aliases]\nup=upgrade":                            "aliases",
		conf + "-- etc/dnf/modules.d/web.module --\n[web]\nname=web":                                 "/etc/dnf/modules.d/web.module",
		conf + "-- etc/yum.repos.d/a.repo --\n[a]\nbaseurl: x":                                       "repositories",
		"-- etc/dnf/dnf.conf --\n-- etc/yum.conf --\n[main]\n-- capture.txt --\nupdrift-capture 1\n": "dnf settings",
	} {
		wantPrinted(t, files, subjects(mustLoadHost(t, hostFiles(t, host+files))), want)
	}
}

// sample unpacks the files of a recorded sample into dir, and decodes what is expected of them.
func sample(t *testing.T, folder, dir string, expected any) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(folder, "*.gz"))
	for _, file := range files {
		packed, _ := os.ReadFile(file)
		r, err := gzip.NewReader(bytes.NewReader(packed))
		if err != nil {
			t.Fatal(err)
		}
		content, _ := io.ReadAll(r)
		if name := strings.TrimSuffix(filepath.Base(file), ".gz"); name != "expected.json" {
			putHostFile(t, dir, name, string(content))
		} else if err := json.Unmarshal(content, expected); err != nil {
			t.Fatal(err)
		}
	}
}

func TestRecordedSQLiteDatabases(t *testing.T) {
	for _, folder := range repotest.RecordedGlob(t, "dnf-content", "samples/rpmdb/*") {
		var expected struct{ Installed []struct{ NEVRA string } }
		root := t.TempDir()
		sample(t, folder, filepath.Join(root, "var/lib/rpm"), &expected)
		var got, want []string
		for _, n := range mustLoadHost(t, root).Listing.NEVRAs() {
			got = append(got, n.String())
		}
		for _, p := range expected.Installed {
			want = append(want, p.NEVRA)
		}
		wantPrinted(t, folder, slices.Sorted(slices.Values(got)), fmt.Sprint(slices.Sorted(slices.Values(want))))
	}
}

// The collector reads the history on the host, and must agree with reading the database here.
func TestRecordedHistories(t *testing.T) {
	script := filepath.Join(hostFiles(t, "-- collect.sh --\n"+inventory.CollectScript()), "collect.sh")
	for _, folder := range repotest.RecordedGlob(t, "dnf-content", "samples/history/*") {
		var expected struct {
			Reasons              map[string]string
			Groups, Environments map[string]struct{ Installed, Absent []string }
		}
		root := hostFiles(t, dnfHost+"-- packages.txt --\nempty\n")
		sample(t, folder, filepath.Join(root, "var/lib/dnf"), &expected)
		maps.DeleteFunc(expected.Reasons, func(_, reason string) bool { return reason == "unknown" })
		before, _ := filepath.Glob(filepath.Join(root, "var/lib/dnf/*"))
		output, _, _ := strings.Cut(runTool(t, "sh", script, root), "@packages")
		after, _ := filepath.Glob(filepath.Join(root, "var/lib/dnf/*"))
		wantPrinted(t, "files afterwards", after, fmt.Sprint(before))
		collected := filepath.Join(hostFiles(t, "-- h.txt --\n"+output+"@packages\nempty\n@end\n"), "h.txt")
		for _, h := range []*inventory.Host{mustLoadHost(t, root), mustLoadHost(t, collected)} {
			reasons := map[string]pkgconf.Reason{}
			for p, reason := range h.Records.Reasons {
				reasons[p.Name+"."+p.Arch] = reason
			}
			wantPrinted(t, folder, reasons, fmt.Sprint(expected.Reasons))
			members := func(records map[string]pkgconf.GroupRecord) map[string][2][]string {
				all := map[string][2][]string{}
				for id, r := range records {
					all[id] = [2][]string{r.Installed, r.Absent}
				}
				return all
			}
			wantPrinted(t, folder, []any{members(h.Records.Groups.Groups), members(h.Records.Groups.Environments)},
				strings.NewReplacer("{", "[", "}", "]").Replace(fmt.Sprint([]any{expected.Groups, expected.Environments})))
			wantPrinted(t, "settings", describeDNF(h.Settings), describeDNF(mustLoadHost(t, root).Settings))
		}
	}
}

func TestRecordedDNFSettings(t *testing.T) {
	for _, file := range repotest.RecordedGlob(t, "dnf-content", "samples/config/*.json") {
		var c struct {
			Files    map[string]string
			Expected struct {
				Main      struct{ Best bool }
				Protected []string `json:"protected_packages"`
				Modules   map[string]struct{ Stream string }
				Repos     map[string]struct{ Enabled bool }
			}
		}
		content, _ := os.ReadFile(file)
		if err := json.Unmarshal(content, &c); err != nil {
			t.Fatal(err)
		}
		root := hostFiles(t, "-- packages.txt --\nempty\n")
		for name, text := range c.Files {
			putHostFile(t, root, name, text)
		}
		h := mustLoadHost(t, root)
		streams, repos := map[string]struct{ Stream string }{}, map[string]struct{ Enabled bool }{}
		for name, state := range h.Settings.Modules.States {
			streams[name] = struct{ Stream string }{state.Stream}
		}
		for _, d := range h.Settings.Repos {
			repos[d.ID] = struct{ Enabled bool }{d.Enabled}
		}
		wantPrinted(t, file, []any{h.Settings.DNF.Best, h.Settings.Protected, streams, repos, subjects(h)},
			fmt.Sprint([]any{c.Expected.Main.Best, c.Expected.Protected, c.Expected.Modules, c.Expected.Repos, ""}))
	}
}
