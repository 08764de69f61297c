package text

import (
	"os"
	"path/filepath"
	"testing"
)

func TestEncodingsGiveTheSameText(t *testing.T) {
	for _, raw := range []string{"aé", "\xef\xbb\xbfaé", "\xff\xfea\x00\xe9\x00", "\xfe\xff\x00a\x00\xe9"} {
		if got := Decode([]byte(raw)); got != "aé" {
			t.Errorf("%q gives %q", raw, got)
		}
	}
}

func TestReadFileKeepsToItsLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	if err := os.WriteFile(path, []byte("abc"), 0o600); err != nil {
		t.Fatal(err)
	}
	if raw, err := ReadFile(path, 3); string(raw) != "abc" || err != nil {
		t.Errorf("at the limit: %q, %v", raw, err)
	}
	if _, err := ReadFile(path, 2); err == nil {
		t.Error("past the limit: no error")
	}
}
