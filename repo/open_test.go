package repo_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"golang.org/x/text/encoding/unicode"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

func sampleDir(t *testing.T) string { return repotest.Write(t, t.TempDir(), sampleHeaders()) }

// wantSample checks that r has the packages and file lists of sampleHeaders.
func wantSample(t *testing.T, r *index.Repository) {
	t.Helper()
	want := sampleHeaders()
	want[2].Files = want[2].Files[:1] // the other is a directory
	var got []index.Header
	for i, files := range allFiles(t, r) {
		got = append(got, r.Index().At(i).Header())
		got[i].Files = files
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for path, want := range map[string][]string{
		"/usr/bin/app": {"app-2:1.0-1.x86_64"}, "/usr/share/both": {"app-2:1.0-1.x86_64", "lib-0:2-1.x86_64"},
		"/usr/share/app": {"lib-0:1-1.i686"}, "/usr/lib/libz.so.1": {"lib-0:1-1.i686"}, "/usr/lib/both": nil, "/nowhere": nil,
	} {
		owners, err := r.Owners(path)
		check(t, err)
		wantList(t, owners, want...)
	}
}

func editFile(t *testing.T, path string, change func([]byte) []byte) {
	t.Helper()
	writeTo(t, path, change(contentOf(t, path)))
}

func replacing(old, with string) func([]byte) []byte {
	return func(b []byte) []byte { return bytes.ReplaceAll(b, []byte(old), []byte(with)) }
}

func TestOpenEachCompression(t *testing.T) {
	for name, compress := range map[string]func([]byte) []byte{
		"xml":     slices.Clone[[]byte],
		"xml.gz":  repotest.Gzip,
		"xml.zst": func(b []byte) []byte { return zstd.EncodeTo(nil, b) },
		"xml.xz": func(b []byte) []byte {
			var out bytes.Buffer
			w, err := xz.NewWriter(&out)
			check(t, err)
			_, err = w.Write(b)
			check(t, errors.Join(err, w.Close()))
			return out.Bytes()
		},
	} {
		t.Run(name, func(t *testing.T) {
			primary := compress(repotest.Primary(sampleHeaders()))
			r := mustOpen(t, repotest.WriteFiles(t, t.TempDir(), map[string][]byte{
				"primary." + name: primary, "filelists." + name: compress(repotest.FileLists(sampleHeaders())), "primary_db.sqlite": []byte("not preferred"),
			}), nil)
			wantSample(t, r)
			if want := fmt.Sprintf("%x", sha256.Sum256(primary)); r.Checksum().String() != "sha256:"+want {
				t.Errorf("checksum %s, want %s", r.Checksum(), want)
			}
			_, err := repotest.Open("cut", repotest.WriteFiles(t, t.TempDir(), map[string][]byte{"primary." + name: primary[:len(primary)-3]}))
			wantError(t, err, "repository cut: repodata/primary."+name)
		})
	}
}

func TestOpenRepomdAsEditorsSaveIt(t *testing.T) {
	dir := sampleDir(t)
	editFile(t, filepath.Join(dir, "repodata/repomd.xml"), func(b []byte) []byte {
		b = replacing("</checksum>", " \r\n</checksum>")(append([]byte(`<?xml version="1.0" encoding="UTF-16"?>`), b...))
		b, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(b)
		check(t, err)
		return b
	})
	wantSample(t, mustOpen(t, dir, nil))
}

// Each fault is met with no cache, and with one that holds the intact repository.
func TestOpenRefusals(t *testing.T) {
	const primary, repomd = "repodata/primary.xml.gz", "repodata/repomd.xml"
	for _, c := range []struct {
		file   string
		change func([]byte) []byte // nil removes the file
		want   string
	}{
		{primary, nil, "no usable primary metadata: repomd.xml lists " + primary},
		{primary, func(b []byte) []byte { return b[:len(b)/2] }, primary + ": truncated"},
		{primary, func([]byte) []byte { return nil }, primary + ": truncated"},
		{primary, func(b []byte) []byte { b[4]++; return b }, primary + ": wrong checksum"},
		{primary, func(b []byte) []byte { return append(b, 0) }, primary + ": wrong checksum"},
		{repomd, nil, "repomd.xml is missing"},
		{repomd, func([]byte) []byte { return []byte("404") }, "repomd.xml: not XML"},
		{repomd, func(b []byte) []byte { return b[:len(b)-5] }, "repomd.xml: not a repository's index"},
		{repomd, func(b []byte) []byte { return append(b, make([]byte, 4<<20)...) }, "larger than the limit"},
		{repomd, replacing(`"primary"`, `"other"`), "neither primary nor primary_db"},
		{repomd, replacing(`sha256`, `crc`), `unknown type "crc"`},
		{repomd, replacing(`sha256`, `sha1`), "malformed sha1 checksum"},
		{repomd, replacing(`checksum`, `sum`), "no checksum"},
		{repomd, replacing(`"repodata/`, `"repodata/../../`), "not a path inside"},
		{repomd, replacing(`"repodata/`, `"/repodata/`), "not a path inside"},
		{repomd, replacing(`"repodata/`, `"http://example.com/`), "not a path inside"},
		{repomd, replacing(`/primary.xml.gz`, ``), "not a regular file"},
	} {
		t.Run(c.want, func(t *testing.T) {
			dir, cache := sampleDir(t), repo.NewCache(t.TempDir(), 0)
			mustOpen(t, dir, cache)
			if c.change == nil {
				check(t, os.Remove(filepath.Join(dir, c.file)))
			} else {
				editFile(t, filepath.Join(dir, c.file), c.change)
			}
			_, cold := repotest.Open("base", dir)
			wantError(t, cold, "repository base: ", c.want)
			_, warm := repo.OpenCached("base", dir, cache)
			wantError(t, warm, cold.Error())
		})
	}
}

func TestFileListsAreReadLazilyAndOnce(t *testing.T) {
	dir := sampleDir(t)
	lists := filepath.Join(dir, "repodata/filelists.xml.gz")
	used, damaged, absent := mustOpen(t, dir, nil), mustOpen(t, dir, nil), mustOpen(t, dir, nil)
	wantSample(t, used)

	writeTo(t, lists, []byte("x"))
	_, err := damaged.Owners("/usr/share/both")
	if wantError(t, err, "repository test: repodata/filelists.xml.gz: truncated"); errors.Is(err, index.ErrNoFileLists) {
		t.Error("damaged file lists pass for absent ones")
	}
	check(t, os.Remove(lists))
	wantSample(t, used)
	if _, err := absent.Owners("/usr/share/both"); !errors.Is(err, index.ErrNoFileLists) {
		t.Errorf("got %v, want ErrNoFileLists", err)
	}
	owners, err := absent.Owners("/usr/bin/app")
	check(t, err)
	wantList(t, owners, "app-2:1.0-1.x86_64")
}

func TestFilesOfAnUnlistedPackage(t *testing.T) {
	r := mustOpen(t, repotest.WriteFiles(t, t.TempDir(), map[string][]byte{
		"primary.xml": repotest.Primary(sampleHeaders()), "filelists.xml": repotest.FileLists(sampleHeaders()[1:]),
	}), nil)
	if _, err := r.Files(r.Index().At(0)); !errors.Is(err, index.ErrNoFileLists) {
		t.Errorf("got %v, want ErrNoFileLists", err)
	}
	_, err := r.Files(index.NewIndex(sampleHeaders()).At(0))
	wantError(t, err, "not one of its packages")
}

func TestOwnersMatching(t *testing.T) {
	for _, r := range []*index.Repository{mustOpen(t, sampleDir(t), nil), index.NewRepository("test", sampleHeaders())} {
		owners, err := r.OwnersMatching(func(path string) bool { return strings.HasSuffix(path, "/libz.so.1") })
		check(t, err)
		wantList(t, owners, "lib-0:2-1.x86_64", "lib-0:1-1.i686")
	}
}

func TestOpenYumCache(t *testing.T) {
	dir, plain := filepath.Join(sampleDir(t), "repodata"), repotest.Primary(sampleHeaders())
	wantSample(t, mustOpen(t, dir, nil))

	editFile(t, filepath.Join(dir, "repomd.xml"), replacing(`"primary">`, fmt.Sprintf(`"primary"><open-checksum type="sha256">%x</open-checksum>`, sha256.Sum256(plain))))
	writeTo(t, filepath.Join(dir, "gen/primary.xml"), repotest.Primary(nil))
	wantSample(t, mustOpen(t, dir, nil)) // the stale copy is passed over

	check(t, os.Remove(filepath.Join(dir, "primary.xml.gz")))
	_, err := repotest.Open("base", dir)
	wantError(t, err, "gen/primary.xml: wrong checksum")

	writeTo(t, filepath.Join(dir, "gen/primary.xml"), plain)
	wantSample(t, mustOpen(t, dir, nil))

	check(t, os.Remove(filepath.Join(dir, "repomd.xml")))
	writeTo(t, filepath.Join(dir, "packages/a.rpm"), rpmFile(sampleTags()))
	_, err = repotest.Open("base", dir)
	wantError(t, err, "repomd.xml is missing")
}
