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
		"https://me:s3 cret@h.test/a":          "https://h.test/a",
		"https://me:s3cret":                    "https://me:***",
		"https://[::1]:80/a":                   "https://[::1]:80/a",
		"file:///srv/a@2":                      "file:///srv/a@2",
	} {
		if got := Redact(address); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

func TestTokensInPaths(t *testing.T) {
	for _, token := range []string{
		"Xk29fLq8ZpT3vB7m", "qTfWzKpRmXbNcVgH", "0123456789abcdef0123456789abcdef", "3f2b8c1e-9d4a-4e6b-8a7c-1b2c3d4e5f60",
		"glpat-abcdefghijklmnopqrst", "priv/plainwords", "token/plainwords", "access_token=plain",
	} {
		got := Redact("https://h.test/" + token + "/el/9")
		if strings.Contains(got, token) || Redact(got) != got || got == Redact("https://h.test/"+token+"0/el/9") {
			t.Errorf("%s: got %s", token, got)
		}
	}
	for _, path := range []string{
		"content/dist/rhel/server/7/7Server/x86_64/ose/3.10/os", "pulp/content/Default_Organization/Library/RHEL8_CV_2024Q1_prod/custom",
		"yum/repos/kubernetes-el7-x86_64", "core:/stable:/v1.29/rpm", "rhel-9-for-x86_64-appstream-rhui-rpms", "snapshots/20240101T120000Z",
		"repo/OracleLinux/OL8/UEKR7/HighAvailability/ppc64le", "keys/RPM-GPG-KEY-PGDG-AARCH64-RHEL8", "auth/$authtoken/el7", "MariaDBEnterprise10",
	} {
		if address := "https://h.test/" + path; Redact(address) != address {
			t.Errorf("got %s", Redact(address))
		}
	}
}

func TestRedactText(t *testing.T) {
	sum := strings.Repeat("a1", 32)
	for text, want := range map[string]string{
		`"http_proxy=http://u:s3cret@127.0.0.1:1" is no command`: `"http_proxy=http://127.0.0.1:1" is no command`,
		"open https:/u:s3 c/r@t@h.test/x: no such file":          "open https:/h.test/x: no such file",
		"https://u:12 s3cret@h.test?key=s3cret: HTTP 404":        "https://h.test?key=***: HTTP 404",
		"https://h.test:8443/a failed, so tell me@h.test":        "https://h.test:8443/a failed, so tell me@h.test",
		"https://h.test/repodata/" + sum + "-primary.xml: gone":  "https://h.test/repodata/" + sum + "-primary.xml: gone",
	} {
		if got := RedactText(text); got != want {
			t.Errorf("got %s, want %s", got, want)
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
