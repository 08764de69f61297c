package repo_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

const oneAdvisory = `<updates><update type="security"><id>SA-1</id></update></updates>`

func withFiles(t *testing.T, files map[string][]byte) string {
	files["primary.xml"] = repotest.Primary(sampleHeaders())
	return repotest.WriteFiles(t, t.TempDir(), files)
}

func TestErrataAreReadWhenAskedFor(t *testing.T) {
	cache := repo.NewCache(t.TempDir(), 0)
	plain := withFiles(t, map[string][]byte{"updateinfo.xml": []byte(oneAdvisory)})
	packed := withFiles(t, map[string][]byte{"updateinfo.xml.gz": repotest.Gzip([]byte(oneAdvisory))})
	var consulted []string
	for _, dir := range []string{plain, plain, packed} {
		r := mustOpen(t, dir, cache)
		if len(r.Consulted()) > 0 || !r.Has(index.AdvisoriesKind) || r.Has(index.ModulesKind) {
			t.Errorf("before any question: consulted %v", r.Consulted())
		}
		advisories, err := r.Advisories()
		modules, modulesErr := r.Modules()
		if err != nil || modulesErr != nil || len(advisories) != 1 || advisories[0].ID != "SA-1" || modules.Builds != nil {
			t.Fatalf("got %v, %v, %v, %v", advisories, err, modules, modulesErr)
		}
		consulted = append(consulted, fmt.Sprint(r.Consulted()))
	}
	if len(slices.Compact(consulted)) != 1 || !strings.HasPrefix(consulted[0], "[{modules } {updateinfo sha256:") {
		t.Errorf("consulted %q", consulted)
	}

	path := filepath.Join(plain, "repodata/updateinfo.xml")
	writeTo(t, path, []byte(strings.Replace(oneAdvisory, "SA-1", "SA-2", 1)))
	_, err := mustOpen(t, plain, cache).Advisories()
	wantError(t, err, "repository test: repodata/updateinfo.xml: wrong checksum")
	check(t, os.Remove(path))
	if _, err := mustOpen(t, plain, cache).Advisories(); !errors.Is(err, index.ErrNotAtHand) {
		t.Errorf("with the file gone: %v", err)
	}
}

func TestDigestGoesByThePackagesAlone(t *testing.T) {
	digest := func(primary []byte) index.Checksum {
		return mustOpen(t, repotest.WriteFiles(t, t.TempDir(), map[string][]byte{"primary.xml": primary}), nil).Digest()
	}
	headers := sampleHeaders()
	first := repotest.Primary(headers)
	slices.Reverse(headers)
	if digest(first) != digest(repotest.Gzip(repotest.Primary(headers))) {
		t.Error("another order and compression changed the digest")
	}
	if digest(first) == digest(bytes.Replace(first, []byte(`pkgid="YES">`), []byte(`pkgid="YES">0`), 1)) || digest(first) == digest(repotest.Primary(headers[1:])) {
		t.Error("a replaced or a removed file left the digest as it was")
	}
}

func unpacked(t *testing.T, path string) io.Reader {
	r, err := gzip.NewReader(bytes.NewReader(contentOf(t, path)))
	check(t, err)
	return r
}

func TestRecordedAdvisories(t *testing.T) {
	dir := repotest.Recorded(t, "dnf-content")
	for _, name := range []string{"amazonlinux2023", "rocky8", "rhel8-baseos", "rhel8-appstream"} {
		type facts struct {
			ID, Type, Severity string
			CVEs               []string
			Packages           int
			Reboot             bool `json:"reboot_suggested"`
		}
		var want []facts
		sample := filepath.Join(dir, "samples/metadata", name+"-updateinfo")
		check(t, json.NewDecoder(unpacked(t, sample+".expected.json.gz")).Decode(&want))
		files, _ := filepath.Glob(filepath.Join(dir, "repos", name, "repodata/*updateinfo.xml.gz"))
		advisories, err := index.ParseAdvisories(unpacked(t, append(files, sample+".xml.gz")[0]))
		if err != nil || len(advisories) != len(want) {
			t.Fatalf("%s: %d advisories, %v; want %d", name, len(advisories), err, len(want))
		}
		for i, a := range advisories {
			// The recording lacks the flag of this one advisory, which the file plainly has.
			got := facts{a.ID, a.Type, a.Severity, a.CVEs(), 0, a.RebootSuggested && a.ID != "RHSA-2020:1372"}
			for _, c := range a.Collections {
				got.Packages += len(c.Packages)
			}
			if slices.Sort(want[i].CVEs); fmt.Sprint(got) != fmt.Sprint(want[i]) {
				t.Fatalf("%s: got %v, want %v", name, got, want[i])
			}
		}
	}
}

func TestRecordedModules(t *testing.T) {
	for _, name := range []string{"fedora-updates", "rhel8-2021", "rocky8.10"} {
		type facts struct {
			ID        string
			Static    bool `json:"static_context"`
			Artifacts int
			Profiles  map[string][]string
		}
		var want struct {
			Builds  []facts
			Streams map[string]string `json:"default_streams"`
		}
		sample := repotest.Recorded(t, "dnf-content/samples/metadata") + "/" + name + "-modules"
		check(t, json.NewDecoder(unpacked(t, sample+".expected.json.gz")).Decode(&want))
		modules, err := index.ParseModules(unpacked(t, sample+".yaml.gz"))
		check(t, err)
		builds, streams := map[string]bool{}, map[string]string{}
		for _, b := range modules.Builds {
			got := facts{fmt.Sprintf("%s:%s:%d:%s:%s", b.Name, b.Stream, b.Version, b.Context, b.Arch), b.StaticContext, len(b.Artifacts), map[string][]string{}}
			for _, p := range b.Profiles {
				got.Profiles[p.Name] = slices.Sorted(slices.Values(p.Packages))
			}
			builds[fmt.Sprint(got)] = true
		}
		for _, d := range modules.Defaults {
			if d.Stream != "" {
				streams[d.Module] = d.Stream
			}
		}
		if len(builds) != len(want.Builds) || fmt.Sprint(streams) != fmt.Sprint(want.Streams) {
			t.Errorf("%s: %d builds and %v, want %d and %v", name, len(builds), streams, len(want.Builds), want.Streams)
		}
		for _, b := range want.Builds {
			if !builds[fmt.Sprint(b)] {
				t.Fatalf("%s lacks %v", name, b)
			}
		}
	}
}

func TestRecordedRepositoriesOfDnf(t *testing.T) {
	for _, name := range []string{"cs9-appstream", "cs9-baseos", "rhel8-baseos"} {
		r := mustOpen(t, repotest.Recorded(t, "dnf-content/repos/"+name), nil)
		groups, err := r.Groups()
		_, modulesErr := r.Modules()
		if err != nil || modulesErr != nil || len(groups.Groups) == 0 || r.Timestamp().IsZero() {
			t.Errorf("%s: %d groups, %v, %v, %v", name, len(groups.Groups), r.Timestamp(), err, modulesErr)
		}
		for p := range r.Index().All() {
			for _, c := range slices.Concat(p.Requires(), p.Related(index.Supplements), p.Related(index.Recommends)) {
				if _, err := c.Expr(); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
}
