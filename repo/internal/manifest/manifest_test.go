package manifest

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var sample = []Repository{{ID: "base", Directory: "base@2", Serves: [][]string{{"https://a.example.com"}}, Files: []File{{"repodata/repomd.xml", 3, "ab"}}}}

func TestRoundTripSurvivesWindows(t *testing.T) {
	data, _ := Encode(sample)
	saved := "\xef\xbb\xbf" + strings.ReplaceAll(string(data), "\n", "\r\n")
	got, err := Decode(strings.NewReader(saved))
	if diff := cmp.Diff(Manifest{"1.1", sample}, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestDecode(t *testing.T) {
	entry := func(dir, path string) string {
		return `{"format_version":"1.0","repositories":[{"id":"a","directory":"` + dir + `","files":[{"path":"` + path + `"}]}]}`
	}
	for text, want := range map[string]string{
		`{"format_version":"1.7","novelty":1}`:      "",
		`{"format_version":"2.0","repositories":1}`: "use a newer updrift",
		`{}`:                            "no valid format_version",
		`{"format_version":"1.0"`:       "not a snapshot's manifest",
		entry("../a", "x"):              "not a directory of the snapshot",
		entry("a", "../../x"):           "leads outside",
		strings.Repeat(" ", maxBytes+1): "larger than the limit",
	} {
		_, err := Decode(strings.NewReader(text))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.50s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	data, _ := Encode(sample)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Decode(bytes.NewReader(data))
		if err != nil {
			return
		}
		for _, r := range m.Repositories {
			for _, file := range r.Files {
				if path := filepath.Join(r.Directory, file.Path); !filepath.IsLocal(path) {
					t.Errorf("%q leaves the snapshot", path)
				}
			}
		}
	})
}
