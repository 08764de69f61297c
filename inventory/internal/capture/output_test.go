package capture

import (
	"os"
	"path"
	"path/filepath"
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

func TestSaveKeepsTheUsersFiles(t *testing.T) {
	dir := t.TempDir()
	w, err := NewWriter(dir)
	if err != nil {
		t.Fatal(err)
	}
	save := func(files string) {
		if _, err := w.Save("h", "updrift-capture 1\n"+files+"@packages\npackage a-0:1-1.noarch\n@end\n"); err != nil {
			t.Fatal(err)
		}
	}
	save("@file /etc/yum.conf\n|first\n@file /etc/gone.repo\n|gone\n")
	for name, content := range map[string]string{"etc/key.pem": "key", "etc/yum.conf": "edited"} {
		if err := os.WriteFile(filepath.Join(dir, "h", name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for range 2 {
		save("@file /etc/yum.conf\n|second\n")
		for name, want := range map[string]string{"etc/key.pem": "key", "etc/yum.conf": "second\n", "set-aside/etc/yum.conf": "edited", "etc/gone.repo": ""} {
			if got, _ := os.ReadFile(filepath.Join(dir, "h", name)); string(got) != want {
				t.Errorf("%s holds %q, want %q", name, got, want)
			}
		}
	}
}
