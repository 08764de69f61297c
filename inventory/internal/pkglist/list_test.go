package pkglist

import (
	"fmt"
	"strings"
	"testing"
)

// Each form is followed by its packages ("?" marks an unknown epoch), skipped lines and faults.
var forms = []struct{ name, listing, want string }{
	{"rpm -qa", "a-b-1-2.el7.x86_64\ngpg-pubkey-f4a80eb5-53a7ff4b\n\n c-3-4.noarch \r\n", "[?a-b-0:1-2.el7.x86_64 ?c-0:3-4.noarch] [] []"},
	{"epochs", "a-1:2-3.i686\n4:b-2-3.noarch\nc-(none):1-1.noarch", "[a-1:2-3.i686 b-4:2-3.noarch c-0:1-1.noarch] [] []"},
	{"other endings", "a-1-1.noarch.rpm\nb-1-1.el7-x86_64", "[?a-0:1-1.noarch ?b-0:1-1.el7.x86_64] [] []"},
	{"--last", "a-1-1.noarch   Mon 03 Jun 2019\nb-1-1.noarch\t2019-06-03\tRed Hat", "[?a-0:1-1.noarch ?b-0:1-1.noarch] [] []"},
	{"columns", "a 1 2 noarch\nb|3|1|2|i686\nc,1-2,noarch\nd 1-2.noarch\ne (none) 1 2 noarch\ngpg-pubkey 1 2 (none)",
		"[?a-0:1-2.noarch b-3:1-2.i686 ?c-0:1-2.noarch ?d-0:1-2.noarch e-0:1-2.noarch] [] []"},
	{"a terminal", "[root@n ~]# rpm -qa | grep a\n\x1b[01;31m\x1b[Ka\x1b[m\x1b[K-1-1.noarch\npackage z is not installed\n2019-10-02",
		"[?a-0:1-1.noarch] [1 3 4] []"},
	{"rpm's errors", "error: rpmdb: damaged\na-1-1.noarch\nKilled", "[?a-0:1-1.noarch] [] [1 3]"},
	{"run together", "a-1-1.noarch b-1-1.noarch\rc-1-1.noarch c-1-1.src.rpm\n\"d-1-1.noarch\",\ne-1-1.noarch[root@n ~]#",
		"[?a-0:1-1.noarch ?b-0:1-1.noarch ?c-0:1-1.noarch ?d-0:1-1.noarch] [] [3]"},
	{"JSON that hides a package", "a-1-1.noarch\n{} {}\n" + `{"version": "1", "release": "2", "arch": "noarch"}`, "[?a-0:1-1.noarch] [] [2 3]"},
	{"cut off", "a-1-1.noarch\nb-1-1.el7.x86_", "[?a-0:1-1.noarch] [] [2]"},
	{"yum list", "Loaded plugins: x\nInstalled Packages\ncompat-libf2c-34.x86_64 1:2-3 @base\nlong-x11-name.noarch\n   4-5   installed\n" +
		"b.noarch 6-7\n    @updates\nAvailable Packages\nc.noarch 1-1 base",
		"[compat-libf2c-34-1:2-3.x86_64 long-x11-name-0:4-5.noarch b-0:6-7.noarch] [] []"},
	{"filtered yum list", "compat-libf2c-34.x86_64\n 2-3 @base\nc.noarch 1-1 base\nlost-its-version.noarch\nd.noarch 1-1 @base",
		"[compat-libf2c-34-0:2-3.x86_64 d-0:1-1.noarch] [3] [4]"},
	{"package_facts", "n1 | SUCCESS => {\n\"ansible_facts\": {\"packages\": {\"a\": [\n" +
		`{"name": "a", "epoch": null, "version": "1", "release": "2", "arch": "noarch", "source": "rpm"},` + "\n" +
		`{"name": "a", "epoch": 3, "version": "1", "release": "3", "arch": "noarch"}]}}` + "\n}\nPLAY RECAP",
		"[a-0:1-2.noarch a-3:1-3.noarch] [6] []"},
	{"JSON lines", `{"name": "a", "epoch": "(none)", "version": "1", "release": "2", "arch": "noarch"}` + "\n{\"name\": \"b\n" +
		`{"name": "c", "version": "1", "release": "2", "arch": "noarch"}`, "[a-0:1-2.noarch ?c-0:1-2.noarch] [] [2]"},
	{"complete", "package a-0:1-1.noarch\nrequires b\nnoise\npackage gpg-pubkey-0:1-1.(none)\nsource (none)\nprovides gpg(A B) = 4:1-1\n" +
		"package b-1:1-1.noarch\nerror: x\nrequires c >=", "[a-0:1-1.noarch b-1:1-1.noarch] [3] [8 9]"},
	{"empty", "empty\n", "[] [] []"},
}

func describe(l List) string {
	var entries []string
	for _, e := range l.Entries {
		entries = append(entries, map[bool]string{false: "?"}[e.EpochKnown]+e.NEVRA.String())
	}
	var faults []int
	for _, f := range l.Faults {
		faults = append(faults, f.Line)
	}
	return fmt.Sprint(entries, l.Skipped, faults)
}

func TestParse(t *testing.T) {
	var builds Builds
	for range 2 { // the second time, blocks are known
		for _, f := range forms {
			if list, err := Parse(f.listing, &builds); err != nil || describe(list) != f.want {
				t.Errorf("%s: got %s, %v\nwant %s", f.name, describe(list), err, f.want)
			}
		}
	}
}

func TestParseRefuses(t *testing.T) {
	two := `[{"name":"a","version":"1","release":"1","arch":"noarch"},{"name":"b","version":"1","release":"1","arch":"noarch"}]` + "\n"
	for listing, want := range map[string]string{
		"\n":                  "lists no package",
		"gpg-pubkey-1-1":      "lists no package",
		"bash-4.2.46-34.el7":  "name-version-release.arch",
		"empty\na-1-1.noarch": "remove one",
		"{\n\"a\": [":         "line 1: the JSON",
		two + two:             "a second list",

		strings.Repeat("a-1-1.noarch\n", MaxPackages+1):                   "limit",
		"package a-0:1-1.noarch\n" + strings.Repeat("file /\n", maxLines): "limit of 3000000 lines",
		strings.Repeat("x\n", maxStray+1):                                 "not a list",
	} {
		if _, err := Parse(listing, new(Builds)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want a mention of %q", listing, err, want)
		}
	}
}

func TestFormatKeepsEveryRelation(t *testing.T) {
	const block = "package a-2:1-1.noarch\nsource a-1-1.src.rpm\nprovides font(dejavu sans)\nprovides x y = 1\n" +
		"requires (b or c)\nrequires d >= 1:2-3\nconflicts e\nobsoletes f < 1\nfile /a b\n"
	list, err := Parse(block, new(Builds))
	if err != nil {
		t.Fatal(err)
	}
	if got := Format(list.Entries[0].Build.Header); got != block {
		t.Errorf("got\n%s", got)
	}
}

// FuzzParse checks that remembering a block never changes what a listing says.
func FuzzParse(f *testing.F) {
	for _, form := range forms {
		f.Add(form.listing)
	}
	f.Fuzz(func(t *testing.T, listing string) {
		var builds Builds
		first, err := Parse(listing, &builds)
		if err != nil {
			return
		}
		if second, err := Parse(listing, &builds); err != nil || describe(first) != describe(second) {
			t.Errorf("first %s, then %s, %v", describe(first), describe(second), err)
		}
		builds.Index()
	})
}
