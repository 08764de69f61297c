package facts

import "testing"

func TestReleaseOf(t *testing.T) {
	for text, want := range map[string]Release{
		"3.10": R310, "v3.9.83": R39, "-3.11*": R311, "3.6.173.0.130": R36, "3": 0, "latest": 0, "": 0,
	} {
		if got := ReleaseOf(text); got != want {
			t.Errorf("ReleaseOf(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestInstallersAreOrdered(t *testing.T) {
	ordered := []string{"3.9.4-1", "v3.9.30", "3.10.0-0.9.0", "openshift-ansible-3.10.0-0.39.0.git.0.abc.el7.noarch", "3.10.21-1", "3.10"}
	for i, text := range ordered[1:] {
		older, err := ParseInstaller(ordered[i])
		if err != nil {
			t.Fatal(err)
		}
		newer, err := ParseInstaller(text)
		if err != nil {
			t.Fatal(err)
		}
		if !older.Before(newer.String()) || !newer.AtLeast(older.String()) {
			t.Errorf("%s is not before %s", older, newer)
		}
	}
}

func FuzzParseInstaller(f *testing.F) {
	f.Add("openshift-ansible-3.10.0-0.39.0.git.0.abc.el7.noarch")
	f.Fuzz(func(t *testing.T, text string) {
		if i, err := ParseInstaller(text); err == nil && !i.AtLeast(i.String()) {
			t.Errorf("%q is before itself", text)
		}
	})
}
