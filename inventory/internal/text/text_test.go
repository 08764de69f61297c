package text

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEncodingsGiveTheSameText(t *testing.T) {
	for _, raw := range []string{"aé", "\xef\xbb\xbfaé", "\xff\xfea\x00\xe9\x00", "\xfe\xff\x00a\x00\xe9"} {
		streamed, err := io.ReadAll(NewReader(strings.NewReader(raw)))
		if got := Decode([]byte(raw)); got != "aé" || string(streamed) != got || err != nil {
			t.Errorf("%q: Decode gives %q, NewReader %q, %v", raw, got, streamed, err)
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
