package capture

import (
	"path"
	"testing"
)

// FuzzParseOutput checks that no file's name could lead out of a host's directory.
func FuzzParseOutput(f *testing.F) {
	f.Add("banner\nupdrift-capture 1\nkernel 3.10\n@file /etc/yum.conf\n|[main]\n@unreadable /x\n@file ../../y\n@packages\nempty\n@end\n")
	f.Fuzz(func(t *testing.T, output string) {
		files, err := ParseOutput(output)
		if err != nil {
			return
		}
		for name := range files {
			if !path.IsAbs(name) || path.Clean(name) != name {
				t.Errorf("a file named %q", name)
			}
		}
		if _, err := ParseFacts(files[FactsFile]); err != nil {
			t.Error(err)
		}
	})
}

func TestSaveRefusesNamesThatAreNotPlain(t *testing.T) {
	w, err := NewWriter(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for host, ok := range map[string]bool{"node1": true, "::1": true, "../up": false, "a/b": false, StoreDir: false, "": false} {
		if _, err := w.Save(host, "updrift-capture 1\n@packages\nempty\n@end\n"); (err == nil) != ok {
			t.Errorf("%q: got %v", host, err)
		}
	}
}
