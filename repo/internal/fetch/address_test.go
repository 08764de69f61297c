package fetch

import (
	"net/url"
	"strings"
	"testing"
)

func TestRedact(t *testing.T) {
	for address, want := range map[string]string{
		"https://h.test/a":                     "https://h.test/a",
		"https://me:s3cret@h.test:8443/a":      "https://h.test:8443/a",
		"https://s3cret@h.test":                "https://h.test",
		"https://me:s3/c#r?e@t@h.test/a":       "https://h.test/a",
		"me:s3cret@proxy.test:3128":            "proxy.test:3128",
		"https://h.test/results/@group/":       "https://h.test/results/@group/",
		"https://me:s3cret@h.test/@group/":     "https://h.test/@group/",
		"https://h.test/?repo=os&token=s3cret": "https://h.test/?repo=os&token=***",
		"https://me:pw@h.test/?key=a@s3cret":   "https://h.test/?key=***",
		"https://h.test/a?s3cret#s3cret":       "https://h.test/a?***",
		"https://h.test/a?s3cret==":            "https://h.test/a?***",
		"file:///srv/a@2":                      "file:///srv/a@2",
	} {
		if got := Redact(address); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("me", "a/b@c", "/x@y")
	f.Fuzz(func(t *testing.T, user, password, path string) {
		const planted = "s3cret"
		u := url.URL{Scheme: "https", Host: "h.test", Path: "/" + path}
		if strings.Contains(u.String(), planted) {
			return
		}
		u.User, u.RawQuery = url.UserPassword(user, password+planted), "token="+url.QueryEscape(password)+planted
		if got := Redact(u.String()); strings.Contains(got, planted) {
			t.Error(got)
		}
	})
}

func TestBelowKeepsTheQueryAndEscapes(t *testing.T) {
	base, _ := Parse("https://h.test/a%20b?token=x")
	if got := Below(base, "repodata/100%.xml").String(); got != "https://h.test/a%20b/repodata/100%25.xml?token=x" {
		t.Error(got)
	}
}

func TestCredentialScope(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"https://h.test", "https://H.test:443/x"}:  true,
		{"http://h.test", "https://h.test"}:         true,
		{"https://h.test", "http://h.test"}:         false,
		{"https://h.test", "https://h.test:8443"}:   false,
		{"https://h.test", "https://mirror.h.test"}: false,
	} {
		given, _ := Parse(pair[0])
		asked, _ := Parse(pair[1])
		if ServerOf(given).covers(ServerOf(asked)) != want {
			t.Errorf("%v: want %v", pair, want)
		}
	}
}

func TestReadLogins(t *testing.T) {
	logins, err := ReadLogins("f", strings.NewReader("\xef\xbb\xbf# proxy\r\n\r\nhttp://me:a%40b@p.test:3128/ \r\n"))
	if err != nil || len(logins) != 1 || logins[0].User.String() != "me:a%40b" || logins[0].Server != (Server{"http", "p.test", "3128"}) {
		t.Errorf("got %v, %v", logins, err)
	}
	for _, line := range []string{"me:s3cret", "https://me:s3cret@h.test/path", "https://me:s3cret%@h.test", "https://h.test"} {
		_, err := ReadLogins("f", strings.NewReader("\n"+line))
		if err == nil || !strings.HasPrefix(err.Error(), "f:2: ") || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func FuzzReadLogins(f *testing.F) {
	f.Add("https://me:pw@h.test\n# note\n")
	f.Fuzz(func(t *testing.T, text string) {
		logins, _ := ReadLogins("f", strings.NewReader(text))
		for _, login := range logins {
			if login.User == nil || login.Server.host == "" {
				t.Errorf("a login for nobody or nowhere: %v", login)
			}
		}
	})
}
