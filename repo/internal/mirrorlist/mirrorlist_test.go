package mirrorlist

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"
)

var metalink = fmt.Sprintf(`<?xml version="1.0" encoding="utf-8"?>
<metalink version="3.0" xmlns="http://www.metalinker.org/" xmlns:mm0="http://fedorahosted.org/mirrormanager">
 <files><file name="repomd.xml">
  <verification><hash type="tiger">00</hash><hash type="sha256">%x</hash></verification>
  <mm0:alternates>
   <mm0:alternate><verification><hash type="sha256">%x</hash></verification></mm0:alternate>
   <mm0:alternate><verification><hash type="sha256">%x</hash><hash type="md5">00</hash></verification></mm0:alternate>
   <mm0:alternate><verification><hash type="tiger">00</hash></verification></mm0:alternate>
  </mm0:alternates>
  <resources>
   <url preference="98">http://b.example.com/7/repodata/repomd.xml</url>
   <url preference="100">http://a.example.com/7/repodata/repomd.xml</url>
   <url preference="99">http://c.example.com/other.xml</url>
  </resources>
 </file></files>
</metalink>`, sha256.Sum256([]byte("new")), sha256.Sum256([]byte("old")), sha256.Sum256([]byte("half")))

const plain = "\xef\xbb\xbfhttp://a.example.com/7 \r\n# see http://example.com\r\n\r\nInvalid release\r\nhttp://b.example.com/7"

func TestBothFormsGiveMirrorsInOrder(t *testing.T) {
	for _, text := range []string{plain, metalink} {
		list, err := Parse([]byte(text))
		if want := []string{"http://a.example.com/7", "http://b.example.com/7"}; err != nil || !slices.Equal(list.URLs, want) {
			t.Errorf("got %q, %v", list.URLs, err)
		}
	}
}

func TestMetalinkVouchesOnlyForItsVersions(t *testing.T) {
	list, _ := Parse([]byte(metalink))
	for repomd, want := range map[string]bool{"new": true, "old": true, "half": false, "other": false} {
		if err := list.Check([]byte(repomd)); (err == nil) != want {
			t.Errorf("%s: %v", repomd, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, text := range []string{"<html><body>log in</body></html>", "<metalink/>", metalink[:300], "<metalink>" + strings.Repeat("<a>", 100000)} {
		if _, err := Parse([]byte(text)); err == nil {
			t.Errorf("%.40q was accepted", text)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(plain))
	f.Add([]byte(metalink))
	f.Fuzz(func(t *testing.T, data []byte) {
		list, err := Parse(data)
		if err == nil && list.versions != nil && list.Check([]byte("never listed")) == nil {
			t.Error("a metalink vouched for a file that it does not list")
		}
	})
}

func TestExpand(t *testing.T) {
	variables := map[string]string{"basearch": "x86_64", "releasever_minor": "", "Env": "prod"}
	got := Expand("$ARCH/$BaseArch/${basearch}a/$Env/${releasever_minor:-$Env}/${Env:+x}${releasever_minor:+y}/$no/${no}", func(name string) (string, bool) {
		value, ok := variables[name]
		return value, ok
	})
	if want := "x86_64/x86_64/x86_64a/prod/prod/x/$no/${no}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
