package repo_test

import (
	"encoding/binary"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/repo/index"
)

// rpmTags maps a tag to its value, a []string or a []uint32.
type rpmTags map[uint32]any

func sampleTags() rpmTags {
	return rpmTags{
		1000: []string{"app"}, 1001: []string{"1.0"}, 1002: []string{"1"}, 1003: []uint32{2}, 1022: []string{"x86_64"}, 1044: []string{"app-1.0-1.src.rpm"},
		1049: []string{"lib", "/bin/sh"}, 1048: []uint32{12 | 512, 512}, 1050: []string{"1:2-3", ""},
		1118: []string{"/usr/bin/", "/var/"}, 1117: []string{"app", "dir", "ghost"}, 1116: []uint32{0, 1, 1},
		1030: []uint32{0o100755, 0o40755, 0o100644}, 1037: []uint32{0, 0, 64},
	}
}

func rpmBlob(tags rpmTags) []byte {
	var idx []uint32
	var data []byte
	for _, tag := range slices.Sorted(maps.Keys(tags)) {
		switch v := tags[tag].(type) {
		case []string:
			idx = append(idx, tag, 8, uint32(len(data)), uint32(len(v)))
			data = append(data, strings.Join(v, "\x00")+"\x00"...)
		case []uint32:
			idx = append(idx, tag, 4, uint32(len(data)), uint32(len(v)))
			data, _ = binary.Append(data, binary.BigEndian, v)
		}
	}
	blob, _ := binary.Append(nil, binary.BigEndian, append([]uint32{uint32(len(tags)), uint32(len(data))}, idx...))
	return append(blob, data...)
}

func rpmFile(tags rpmTags) []byte {
	magic := []byte("\x8e\xad\xe8\x01\x00\x00\x00\x00")
	signature := rpmBlob(rpmTags{1000: []uint32{0}})
	return slices.Concat([]byte("\xed\xab\xee\xdb"), make([]byte, 92), magic, signature, make([]byte, 4), magic, rpmBlob(tags))
}

func TestReadHeader(t *testing.T) {
	want := headerOf("app-2:1.0-1.x86_64", "requires lib >= 1:2-3", "requires /bin/sh", "file /usr/bin/app", "file /var/dir", "file /var/ghost")
	want.SourceRPM = "app-1.0-1.src.rpm"
	got, err := index.ReadHeader(rpmBlob(sampleTags()))
	check(t, err)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestReadHeaderRefusesDamage(t *testing.T) {
	for tag, value := range (rpmTags{1000: []uint32{1}, 1048: []uint32{0}, 1049: []uint32{0, 0}, 1116: []uint32{0, 1, 2}}) {
		tags := sampleTags()
		tags[tag] = value
		_, err := index.ReadHeader(rpmBlob(tags))
		wantError(t, err, "rpm header")
	}
	blob := rpmBlob(sampleTags())
	for n := range blob {
		_, err := index.ReadHeader(blob[:n])
		wantError(t, err, "truncated or damaged")
	}
	copy(blob[8+3*16+12:], "\xff\xff\xff\xff") // four billion epochs
	_, err := index.ReadHeader(blob)
	wantError(t, err, "truncated or damaged")
}

func FuzzReadHeader(f *testing.F) {
	f.Add(rpmBlob(sampleTags()))
	f.Fuzz(func(t *testing.T, blob []byte) {
		if h, err := index.ReadHeader(blob); err == nil && index.NewIndex([]index.Header{h}).At(0).NEVRA() != h.NEVRA {
			t.Errorf("%v did not survive indexing", h.NEVRA)
		}
	})
}

func TestOpenRPMFiles(t *testing.T) {
	dir, source := t.TempDir(), sampleTags()
	_, err := repotest.Open("local", dir)
	wantError(t, err, "repository local: ", "no .rpm file")

	delete(source, 1044)
	writeTo(t, filepath.Join(dir, "a/app.rpm"), rpmFile(sampleTags()))
	writeTo(t, filepath.Join(dir, "app.src.rpm"), rpmFile(source))
	r := mustOpen(t, dir, nil)
	owners, err := r.Owners("/var/ghost")
	check(t, err)
	wantList(t, owners, "app-2:1.0-1.x86_64", "app-2:1.0-1.src")
	if files := allFiles(t, r)[0]; !slices.Equal(files, []string{"/usr/bin/app"}) || owners[0].Size() != int64(len(rpmFile(sampleTags()))) {
		t.Errorf("regular files %q, size %d", files, owners[0].Size())
	}

	writeTo(t, filepath.Join(dir, "cut.rpm"), rpmFile(source)[:200])
	_, err = repotest.Open("local", dir)
	wantError(t, err, "repository local: cut.rpm: the rpm header is truncated")
}
