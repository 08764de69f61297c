package metadata

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/updrift/updrift/repo/internal/flat"
)

func listed(kind string, content []byte) (File, io.Reader) {
	return File{Type: kind, Checksum: Checksum{"sha256", fmt.Sprintf("%x", sha256.Sum256(content))}}, bytes.NewReader(content)
}

// requirements returns each package's name with the names that it requires.
func requirements(t *flat.Table, err error) string {
	if err != nil {
		return err.Error()
	}
	var s string
	for i, p := range t.Packages {
		s += t.Strings.At(p.Name) + ":"
		for _, dep := range t.List(uint32(i), flat.Requires) {
			s += t.Strings.At(t.Deps[dep].Name)
		}
		s += " "
	}
	return s
}

func primaryOf(lists ...string) []byte {
	doc := "<metadata>"
	for _, entries := range lists {
		doc += `<package><name> p </name><arch>noarch</arch><version ver="1" rel="1"/><format><r:requires>` + entries +
			`</r:requires><r:suggests><r:entry name="a"/></r:suggests></format></package>`
	}
	return []byte(doc + "</metadata>")
}

const entryA, entryB, entryC = `<r:entry name="a"/>`, ` <r:entry name="b" pre="1"/>`, `<r:entry name="c"></r:entry>`

func TestPrimaryXML(t *testing.T) {
	for want, doc := range map[string][]byte{
		"p:ba p:ba p:aa p:bcbca p: p:a ": primaryOf(entryA+entryB, entryA+entryB, entryA+entryA, entryA+entryC+entryB+entryC+entryB, "", "<x>"+entryA+"</x>"+entryA),
		`unknown comparison "NE"`:        primaryOf(`<r:entry name="a" flags="NE"/>`),
		"has no name":                    primaryOf(`<r:entry/>`),
		"lacks its name":                 []byte("<metadata><package/></metadata>"),
		"root element is not <metadata>": nil,
		"dictionary":                     []byte("\xfd7zXZ\x00\x00\x01\x69\x22\xde\x36\x02\x00\x21\x01\x28\x00\x00\x00\xe6\xa0\x11\xb3"), // of 4 GiB
		"window":                         []byte("\x28\xb5\x2f\xfd\x00\xa8\x09\x00\x00a"),                                                // of 2 GiB
		"zchunk":                         []byte("\x00ZCK1"),
	} {
		if got := requirements(ReadPrimary(listed(Primary, doc))); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBzip2(t *testing.T) {
	cmd := exec.Command("bzip2")
	cmd.Stdin = bytes.NewReader(primaryOf(entryA))
	packed, err := cmd.Output()
	if err != nil {
		t.Skip("needs bzip2: ", err)
	}
	if got := requirements(ReadPrimary(listed(Primary, packed))); got != "p:a " {
		t.Errorf("got %q", got)
	}
}

func TestSizeLimit(t *testing.T) {
	if _, err := io.ReadAll(&capped{r: strings.NewReader("ab"), n: MaxSize}); err == nil {
		t.Error("read past the limit")
	}
}

func database(t *testing.T, script string) []byte {
	path := filepath.Join(t.TempDir(), "db")
	db, _ := sql.Open("sqlite", path)
	_, execErr := db.Exec("PRAGMA synchronous=OFF;" + script)
	closeErr := db.Close()
	content, err := os.ReadFile(path)
	if err := errors.Join(execErr, closeErr, err); err != nil {
		t.Fatal(err)
	}
	return content
}

func TestPrimaryDatabase(t *testing.T) {
	script := `CREATE TABLE packages (pkgKey INTEGER PRIMARY KEY, pkgId, name, arch, epoch, version, release, rpm_sourcerpm, size_package);
		INSERT INTO packages VALUES (7, 'x', 'p', 'noarch', NULL, '1', '1', NULL, 1), (9, 'y', 'q', 'noarch', '0', '1', '1', NULL, 1);
		CREATE TABLE files (name, type, pkgKey);`
	for _, table := range []string{"provides", "requires", "conflicts", "obsoletes"} {
		script += "CREATE TABLE " + table + " (name, flags, epoch, version, release, pkgKey);"
	}
	script += `INSERT INTO requires (name, pkgKey) VALUES ('b', 7), ('c', 9), ('', 7), ('a', 7);`
	for want, content := range map[string][]byte{
		"p:ba q:c ":              database(t, script),
		`no plain table "files"`: database(t, script+"DROP TABLE files; CREATE VIEW files AS SELECT * FROM requires"),
		"not an sqlite database": []byte("<metadata/>"),
	} {
		if got := requirements(ReadPrimary(listed(PrimaryDB, content))); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

const fileListsXML = `<filelists><package pkgid="w"/><package pkgid="x"><file type="dir">/</file><file>/top</file>
	<file type="ghost">/a/g</file><file>/a/f</file></package></filelists>`

func TestFileLists(t *testing.T) {
	for kind, content := range map[string][]byte{
		FileLists: []byte(fileListsXML),
		FileListsDB: database(t, `CREATE TABLE packages (pkgKey INTEGER PRIMARY KEY, pkgId); INSERT INTO packages VALUES (1, 'w'), (2, 'x');
			CREATE TABLE filelist (pkgKey, dirname, filenames, filetypes); INSERT INTO filelist VALUES (2, '/', '//top', 'df'), (2, '/a', 'g/f', 'gf')`),
	} {
		lists, err := ReadFileLists(listed(kind, content))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(lists.Regular(0), lists.Regular(1), lists.Holding("/a/g"), lists.Holding("/"), lists.Holding("/g")); got != "[] [/top /a/f] [1] [1] []" {
			t.Errorf("%s: got %s", kind, got)
		}
	}
}

func FuzzPrimary(f *testing.F) {
	f.Add(primaryOf(entryA+entryB, entryA+entryB+entryC))
	f.Fuzz(func(t *testing.T, doc []byte) {
		var b flat.Builder
		if parsePrimary(bytes.NewReader(doc), &b) != nil {
			return
		}
		table := b.Table()
		for i, p := range table.Packages {
			if table.Mentions(flat.Provides, table.Strings.At(p.Name)).By(uint32(i)).Len() == 0 {
				t.Errorf("package %d does not provide its name", i)
			}
		}
	})
}

func FuzzFileLists(f *testing.F) {
	f.Add([]byte(fileListsXML))
	f.Fuzz(func(t *testing.T, doc []byte) {
		var lists flat.FileLists
		if parseFileLists(bytes.NewReader(doc), &lists) == nil {
			if lost := lists.Matching(func(path string) bool { return len(lists.Holding(path)) == 0 }); lost != nil {
				t.Errorf("lists %v have paths that cannot be found", lost)
			}
		}
	})
}

func FuzzRepomd(f *testing.F) {
	f.Add([]byte(`<repomd><data type="primary"><location href="a/../b"/><checksum type="md5">0</checksum></data></repomd>`))
	f.Fuzz(func(t *testing.T, doc []byte) {
		if r, err := ParseRepomd(doc); err == nil && !fs.ValidPath(r.Primary()[0].Href) {
			t.Errorf("accepted %q", r.Primary()[0].Href)
		}
	})
}
