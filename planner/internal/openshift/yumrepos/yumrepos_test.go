package yumrepos

import (
	"testing"

	"github.com/updrift/updrift/repo"
)

func TestApplyMovesARepository(t *testing.T) {
	const old, other = "https://old.example.com/7Server", "https://new.example.com/7Server"
	for _, c := range []struct{ file, baseURL, want string }{
		{"ose.repo", other, other},
		{"ose.repo", "https://new.example.com/$releasever", other},
		{"ose.repo", "https://old.example.com/${releasever}/", old},
		{"redhat.repo", other, other}, // yum reads ose.repo first
		{"mirror.repo", other, old},
	} {
		d := repo.Definition{ID: "ose", Enabled: true, At: repo.Position{File: "/etc/yum.repos.d/" + c.file}, BaseURLs: []repo.URL{repo.NewURL(old)}}
		d.SetVariables(map[string]string{"releasever": "7Server"})
		changes := Changes{Written: []Repo{{"ose", "ose.repo", AdditionalVar, true, []string{c.baseURL}}}}
		if got := changes.Apply([]repo.Definition{d}, nil)[0].BaseURLs[0].String(); got != c.want {
			t.Errorf("%s with %s: got %s, want %s", c.file, c.baseURL, got, c.want)
		}
	}
}
