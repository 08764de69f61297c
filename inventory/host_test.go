package inventory_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/inventory/pkgconf"
)

// hostFiles writes a txtar archive into a new directory. "NAME -> TARGET" makes a link.
func hostFiles(t testing.TB, archive string) string {
	t.Helper()
	dir := t.TempDir()
	for _, f := range txtar.Parse([]byte(archive)).Files {
		putHostFile(t, dir, f.Name, string(f.Data))
	}
	return dir
}

func putHostFile(t testing.TB, dir, name, content string) {
	t.Helper()
	name, target, isLink := strings.Cut(name, " -> ")
	path := filepath.Join(dir, name)
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil && isLink {
		err = os.Symlink(target, path)
	} else if err == nil {
		err = os.WriteFile(path, []byte(content), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func mustLoadHost(t testing.TB, path string) *inventory.Host {
	t.Helper()
	h, err := inventory.LoadHost(path)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func mustLoadHosts(t testing.TB, dir string, names ...string) map[string]*inventory.Host {
	t.Helper()
	hosts, err := inventory.LoadHosts(dir, names)
	if err != nil {
		t.Fatal(err)
	}
	return hosts
}

func wantPrinted(t *testing.T, what string, got any, want string) {
	t.Helper()
	if diff := cmp.Diff(want, fmt.Sprint(got)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// subjects lists what a host's gaps are about.
func subjects(h *inventory.Host) string {
	var list []string
	for _, gap := range h.Gaps {
		list = append(list, gap.Subject)
	}
	return strings.Join(list, ", ")
}

func wantMention(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("got %v, want a mention of %q", got, want)
	}
}

const sosreport = `
-- installed-rpms -> sos_commands/rpm/sh_-c_rpm_--nodigest_-qa_--qf --
-- sos_commands/rpm/sh_-c_rpm_--nodigest_-qa_--qf --
redhat-release-server-7.6-4.el7.x86_64       Mon Jun  3 10:00:00 2019
yum-3.4.3-161.el7.noarch                     Mon Jun  3 10:00:01 2019
-- sos_commands/kernel/uname_-a --
Linux node1 3.10.0-957.el7.x86_64 #1 SMP x86_64 GNU/Linux
-- etc/yum.conf -> /etc/site/yum.conf --
-- etc/site/yum.conf --
[main]
exclude=docker*
-- etc/yum.repos.d/a.repo --
[rhel]
baseurl=https://example.com/$releasever/$basearch
-- etc/origin/node/node-config.yaml --
nodeName: node1
imageConfig: {format: "example/ose-${component}:${version}", latest: true}
kubeletArguments:
  node-labels: ["region=infra,zone=a", logging]
  max-pods: 40
-- var/log/messages --
noise
`

func tarball(t testing.TB, top, archive string) string {
	t.Helper()
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	w := tar.NewWriter(z)
	for _, f := range txtar.Parse([]byte(archive)).Files {
		h := &tar.Header{Name: top + f.Name, Size: int64(len(f.Data))}
		if name, target, ok := strings.Cut(h.Name, " -> "); ok {
			h = &tar.Header{Name: name, Linkname: target, Typeflag: tar.TypeSymlink}
		}
		if err := w.WriteHeader(h); err != nil {
			t.Fatal(err)
		}
		_, _ = w.Write(f.Data)
	}
	_, _ = w.Close(), z.Close()
	return packed.String()
}

func TestSosreport(t *testing.T) {
	dir := hostFiles(t, strings.ReplaceAll(sosreport, "\n-- ", "\n-- unpacked/")+
		strings.ReplaceAll(sosreport, "\n-- ", "\n-- nested/sosreport-node1-2019/"))
	putHostFile(t, dir, "archive.tar.gz", tarball(t, "sosreport-node1-2019/", sosreport))
	putHostFile(t, dir, "flat.tgz", tarball(t, "./", sosreport))
	for _, name := range []string{"unpacked", "nested", "archive", "flat"} {
		h := mustLoadHosts(t, dir, name)[name]
		wantPrinted(t, name, []any{h.Listing.NEVRAs(), h.Kernel, h.Settings.Exclude, h.Settings.Repos[0].BaseURLs, *h.NodeConfig, h.Gaps, h.Notes},
			"[[redhat-release-server-0:7.6-4.el7.x86_64 yum-0:3.4.3-161.el7.noarch] 3.10.0-957.el7.x86_64 [{docker* /etc/yum.conf:2}] "+
				"[https://example.com/7Server/x86_64] {node1 map[logging: region:infra zone:a] "+
				"map[max-pods:[40] node-labels:[region=infra,zone=a logging]] example/ose-${component}:${version} true} [] []]")
	}
}

func TestHostRefusals(t *testing.T) {
	whole := tarball(t, "sos/", sosreport)
	for _, c := range []struct{ name, content, want string }{
		{"h.txt", "", "lists no package"},
		{"h.txt", "error: cannot open Packages database\n", "cannot open Packages"},
		{"h.tgz", whole[:len(whole)/2], "damaged archive"},
		{"h.tgz", whole[:len(whole)-4], "damaged archive"},
		{"h.tgz", tarball(t, "../", sosreport), "leads out of it"},
		{"h.tgz", tarball(t, "", "-- etc/hosts --\n"), "no list of packages"},
		{"h/packages.txt -> ../../elsewhere", "", "symbolic link"},
		{"h/installed-rpms", "", "lists no package"},
		{"h.txt", "updrift-capture 1\n@packages\npackage a-0:1-1.noarch\n", "cut off"},
		{"h.txt", "updrift-capture 2\n@packages\n@end\n", "newer updrift"},
	} {
		dir := filepath.Join(hostFiles(t, "-- elsewhere --\na-1-1.noarch\n"), "hosts")
		putHostFile(t, dir, c.name, c.content)
		_, err := inventory.LoadHosts(dir, []string{"h"})
		wantMention(t, err, c.want)
		wantMention(t, err, filepath.Join(dir, "h"))
	}
}

func TestPathsStayInsideTheHost(t *testing.T) {
	dir := hostFiles(t, `
-- outside.txt --
secret-1-1.noarch
-- outside/x.repo --
[outside]
-- hosts/h/packages.txt --
yum-3.4.3-1.noarch
-- hosts/h/etc/yum.conf --
[main]
plugins=1
reposdir=../../outside /etc/yum.repos.d
include=../../../outside/x.repo
-- hosts/h/etc/yum/pluginconf.d/versionlock.conf --
[main]
enabled=1
locklist=/../../outside.txt
-- hosts/h/etc/yum.repos.d/a.repo -> ../../../../outside/x.repo --
-- hosts/h/etc/yum.repos.d/loop.repo -> loop.repo --
`)
	putHostFile(t, dir, "hosts/h/etc/yum.repos.d/b.repo -> "+filepath.Join(dir, "outside/x.repo"), "")
	hosts := mustLoadHosts(t, filepath.Join(dir, "hosts"), "h", "../outside", "absent")
	h := hosts["h"]
	if len(hosts) != 1 || len(h.Settings.Repos)+len(h.Settings.Locks) > 0 || len(h.Gaps) != 6 {
		t.Errorf("got %d hosts, repositories %v, locks %v and gaps %q", len(hosts), h.Settings.Repos, h.Settings.Locks, h.Gaps)
	}
}

func TestHostsShare(t *testing.T) {
	const conf = "[main]\nexclude=a\n[r]\nbaseurl=https://example.com/$releasever?%s\nsslclientcert=/etc/pki/%s.pem\n"
	dir := t.TempDir()
	for name, h := range map[string]struct{ list, query string }{
		"a": {"centos-release-7-6.el7.x86_64\nx-1-1.noarch\n", "k=1"},
		"b": {"x-1-1.noarch\ncentos-release-7-6.el7.x86_64\n", "k=1"},
		"c": {"x-1-1.noarch  Mon Jun 3\r\ncentos-release-7-6.el7.x86_64\r\n", "k=2"},
		"d": {"x-1-1.noarch\nredhat-release-server-7.6-4.el7.x86_64\n", "k=1"},
	} {
		putHostFile(t, dir, name+"/packages.txt", h.list)
		putHostFile(t, dir, name+"/etc/yum.conf", fmt.Sprintf(conf, h.query, name))
	}
	hosts := mustLoadHosts(t, dir, "d", "c", "b", "a")
	var listings, settings []bool
	for _, name := range []string{"b", "c", "d"} {
		listings = append(listings, hosts[name].Listing == hosts["a"].Listing)
		settings = append(settings, hosts[name].Settings == hosts["a"].Settings)
	}
	wantPrinted(t, "same listing", listings, "[true true false]")
	wantPrinted(t, "same settings", settings, "[true false false]")
	wantPrinted(t, "certificate", hosts["b"].Settings.Repos[0].Access.SSLClientCert, "/etc/pki/a.pem")

	changed := *hosts["a"].Settings
	if changed.Exclude = nil; changed.Digest() == hosts["a"].Settings.Digest() {
		t.Error("a changed copy has the digest of the original")
	}
}

func TestIncludedFilesTellHostsApart(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a", "b"} {
		putHostFile(t, dir, name+"/packages.txt", "empty")
		putHostFile(t, dir, name+"/etc/yum.conf", "[main]\ninclude=site.conf\n")
		putHostFile(t, dir, name+"/etc/site.conf", "exclude="+name)
	}
	wantPrinted(t, "excludes", mustLoadHosts(t, dir, "a", "b")["b"].Settings.Exclude, "[{b /etc/site.conf:1}]")
}

func TestHostSavedOnWindows(t *testing.T) {
	const host = "-- packages.txt --\npackage a-1:2-3.noarch\nrequires b >= 1\nfile /a b\n-- etc/yum.conf --\n[main]\nexclude=a\n b\n"
	want := mustLoadHost(t, hostFiles(t, host))
	dir := t.TempDir()
	for _, f := range txtar.Parse([]byte(host)).Files {
		saved, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(string(f.Data), "\n", " \r\n"))
		putHostFile(t, dir, f.Name, saved)
	}
	if got := mustLoadHost(t, dir); got.Listing.Digest() != want.Listing.Digest() || got.Settings.Digest() != want.Settings.Digest() {
		t.Errorf("got %v with %v", got.Listing.NEVRAs(), got.Settings.Exclude)
	}
}

func TestManagerAndArchitecture(t *testing.T) {
	for host, want := range map[string]string{
		"yum-3.4.3-168.el7.noarch\ndnf-4.0.9-1.el7.noarch\nglibc-2.17-1.el7.i686":                   "yum 3.4.3 true x86_64",
		"yum-4.0.9-5.el8.noarch\na-1-1.noarch":                                                      "dnf 4.0.9 true x86_64",
		"dnf5-5.2.6-1.fc41.aarch64\npython3-dnf-4.21.1-1.fc41.noarch":                               "dnf 5.2.6 true aarch64",
		"bash-4.4.19-8.el8_0.x86_64\na-1-1.noarch\nb-1-1.noarch":                                    "dnf  true x86_64",
		"yum-3.2.29-69.el6.noarch":                                                                  "yum 3.2.29 true x86_64",
		"a-1-1.el7.s390x\nb-1-1.el7.s390":                                                           "yum  true s390x",
		"a-1-1.noarch":                                                                              "yum  false x86_64",
		"a-1-1.noarch\n-- etc/dnf/dnf.conf --\n[main]":                                              "dnf  true x86_64",
		"a-1-1.noarch\n-- etc/os-release --\nID=\"rhel\"\nVERSION_ID=\"9.4\"":                       "dnf  true x86_64",
		"a-1-1.noarch\n-- etc/os-release --\nID=amzn\nID_LIKE=\"centos rhel\"\nVERSION_ID=2":        "yum  true x86_64",
		"a-1-1.noarch\n-- sos_commands/kernel/uname_-a --\nLinux h 5.14.0 #1 SMP aarch64 GNU/Linux": "yum  false aarch64",
	} {
		h := mustLoadHost(t, hostFiles(t, "-- packages.txt --\n"+host))
		wantPrinted(t, host, fmt.Sprintf("%s %s %t %s", h.Manager, h.ManagerVersion, h.ManagerKnown, h.Arch), want)
	}
}

func TestLiveCluster(t *testing.T) {
	h := mustLoadHost(t, hostFiles(t, `
-- packages.txt --
empty
-- capture.txt --
updrift-capture 1
time 2019-06-03T10:00:00Z
installer 3.10.149-1.git.0.eb0262c.el7
-- cluster/nodes.json --
{"kind": "List", "items": [{"kind": "Node", "metadata": {"name": "n1", "labels": {"region": "infra"}}}]}
-- cluster/selectors.txt --
router region=infra zone=a
docker-registry
`))
	wantPrinted(t, "cluster", []any{h.Captured, h.Installer, h.Cluster.Nodes.Items[0].Labels, h.Cluster.Workloads},
		"[2019-06-03 10:00:00 +0000 UTC 3.10.149-1.git.0.eb0262c.el7 map[region:infra] [{router map[region:infra zone:a]} {docker-registry map[]}]]")
}

func TestListingNotes(t *testing.T) {
	h := mustLoadHost(t, filepath.Join(hostFiles(t, "-- h.txt --\n$ rpm -qa\na-1-1.noarch\n$"), "h.txt"))
	wantMention(t, h.Notes, "lines 1, 3 of")
	wantMention(t, h.Notes, "stock settings")
	wantPrinted(t, "name and settings", []any{h.Name, h.Settings.Digest() == inventory.StockSettings(pkgconf.Yum).Digest()}, "[h true]")
}

// BenchmarkLoadHosts reads 2,000 hosts that have 50 distinct sets of 600 packages.
func BenchmarkLoadHosts(b *testing.B) {
	for _, layout := range []string{".txt", "/packages.txt"} {
		b.Run(layout[1:], func(b *testing.B) {
			dir, random := b.TempDir(), rand.New(rand.NewPCG(1, 2))
			var names []string
			for i := range 2000 {
				var list strings.Builder
				for _, n := range random.Perm(600) {
					fmt.Fprintf(&list, "some-package-%d-1.%d.3-10.el7_6.x86_64\n", n, min(n, i%50))
				}
				name := fmt.Sprintf("node%d.example.com", i)
				names = append(names, name)
				putHostFile(b, dir, name+layout, list.String())
				if layout != ".txt" {
					putHostFile(b, dir, name+"/etc/yum.conf", "[main]\nexclude=a b c\n")
					putHostFile(b, dir, name+"/etc/yum.repos.d/a.repo", "[a]\nbaseurl=https://example.com/a\n")
					putHostFile(b, dir, name+"/etc/yum.repos.d/b.repo", "[b]\nbaseurl=https://example.com/b\n")
				}
			}
			b.ReportAllocs()
			for b.Loop() {
				mustLoadHosts(b, dir, names...)
			}
		})
	}
}
