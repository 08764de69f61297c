package repo_test

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

func readRecorded[T any](t *testing.T, path string) (v T) {
	t.Helper()
	if err := json.Unmarshal(contentOf(t, path), &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestRecordedVersionComparisons(t *testing.T) {
	for line := range strings.Lines(string(contentOf(t, repotest.Recorded(t, "vercmp.tsv")))) {
		f := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if got := strconv.Itoa(index.EVR{Version: f[0]}.CompareAsYum(index.EVR{Version: f[1]})); got != f[2] {
			t.Errorf("%q against %q = %s, want %s", f[0], f[1], got, f[2])
		}
	}
}

func TestRecordedRepodata(t *testing.T) {
	cases, _ := filepath.Glob(repotest.Recorded(t, "repodata/*/expected.json"))
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	for _, expected := range cases {
		dir := filepath.Dir(expected)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			want := readRecorded[struct {
				Packages int
				Sum      string `json:"nevra_sha256"`
				Error    string
			}](t, expected)
			cache := repo.NewCache(t.TempDir(), 0)
			cold, coldErr := repo.OpenCached("case", dir, cache)
			warm, warmErr := repo.OpenCached("case", dir, cache)
			if want.Error != "" {
				wantError(t, coldErr, "repository case: ")
				wantError(t, warmErr, coldErr.Error())
				return
			}
			if err := errors.Join(coldErr, warmErr); err != nil {
				t.Fatal(err)
			}
			var lines []string
			for p := range cold.Index().All() {
				lines = append(lines, p.String()+"\n")
			}
			slices.Sort(lines)
			if sum := fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(lines, "")))); len(lines) != want.Packages || sum != want.Sum {
				t.Errorf("%d packages with sum %s, want %+v", len(lines), sum, want)
			}
			for p := range cold.Index().All() {
				if q := warm.Index().At(p.Ordinal()); !reflect.DeepEqual(p.Header(), q.Header()) || !slices.Contains(warm.Index().Providing(p.Name()), q) {
					t.Fatalf("%s differs in the cached index", p)
				}
			}
			if !reflect.DeepEqual(allFiles(t, cold), allFiles(t, warm)) {
				t.Error("the cached file lists differ")
			}
		})
	}
}

// Where a repository has both, its databases were written by another program than
// ours from the same packages as its XML.
func TestRecordedDatabasesAgreeWithXML(t *testing.T) {
	for _, name := range []string{"idm-mirror", "kubernetes-el7", "librepo-sha1", "made-md5", "zfs-el9"} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			check(t, os.CopyFS(dir, os.DirFS(repotest.Recorded(t, "repodata/"+name))))
			describe := func() map[string]index.Header {
				r, byName := mustOpen(t, dir, nil), map[string]index.Header{}
				for i, files := range allFiles(t, r) {
					h := r.Index().At(i).Header()
					h.Files = append(h.Files, files...)
					byName[h.NEVRA.String()] = h
				}
				return byName
			}
			fromXML := describe()
			xmlFiles, _ := filepath.Glob(filepath.Join(dir, "repodata/*.xml.gz"))
			for _, f := range xmlFiles {
				check(t, os.Remove(f))
			}
			for key, h := range describe() {
				if got, want := unordered(h), unordered(fromXML[key]); !slices.Equal(got, want) {
					t.Fatalf("%s (-xml +sqlite):\n%s", key, cmp.Diff(want, got))
				}
			}
		})
	}
}

func unordered(h index.Header) []string {
	facts := append(h.Files, fmt.Sprint(h.NEVRA, h.SourceRPM, h.Size, h.Vendor, h.BuildTime))
	for kind, list := range h.Relations {
		for _, c := range list {
			facts = append(facts, fmt.Sprint(kind, c))
		}
	}
	slices.Sort(facts)
	return facts
}

func TestRecordedRPMFiles(t *testing.T) {
	type facts struct {
		NEVRA                                    string
		Source                                   bool
		Provides, Requires, Conflicts, Obsoletes []string
	}
	dir := repotest.Recorded(t, "hosts/rpms")
	for name, want := range readRecorded[map[string]facts](t, filepath.Join(dir, "expected.json")) {
		alone := t.TempDir()
		writeTo(t, filepath.Join(alone, name), contentOf(t, filepath.Join(dir, name)))
		p := mustOpen(t, alone, nil).Index().At(0)
		got := facts{p.String(), p.Arch() == "src", texts(p.Provides()), texts(p.Requires()), texts(p.Conflicts()), texts(p.Obsoletes())}
		if want.Source { // rpm names the build machine's architecture, and gives it no provides
			got.NEVRA, got.Provides = want.NEVRA, want.Provides
		}
		for _, list := range [][]string{got.Provides, got.Requires} {
			for i := range list {
				list[i] = string([]rune(list[i])) // JSON cannot hold bytes that are not UTF-8
			}
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.SortSlices(strings.Compare)); diff != "" {
			t.Errorf("%s (-rpm +got):\n%s", name, diff)
		}
	}
}
