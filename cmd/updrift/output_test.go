package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const planLocked = "plan -i inventory.ini --hosts hosts --snapshot repos --no-fixes"

func TestOutputReplacesNoFileOfTheUsers(t *testing.T) {
	enterExample(t, "locked-upgrade")
	expect(t, statusOK, planLocked+" -o plan.json")
	saved := string(must(os.ReadFile("plan.json")))
	writeFile(t, "group_vars/all.yml", "")
	writeFile(t, "host_vars/node1.example.com/all.json", saved)
	writeFile(t, "hosts/node1.example.com/etc/yum/vars/infra", "")
	writeFile(t, "extra.json", saved)
	writeFile(t, "notes.txt", "TODO: Ask about the window.\n")
	writeFile(t, "vars.yml", "packages:\n  - vim\n")
	writeFile(t, "terraform.json", `{"format_version": "1.2", "terraform_version": "1.9.0"}`)
	if err := os.Symlink("notes.txt", "link.txt"); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{
		"inventory.ini", "group_vars/all.yml", "host_vars/node1.example.com/all.json", "extra.json",
		"hosts/node1.example.com/packages.txt", "hosts/node1.example.com/etc/yum/vars/infra",
		"repos/rhel-7-server-rpms/repodata/repomd.xml", "notes.txt", "link.txt", "vars.yml", "terraform.json",
	} {
		before := must(os.ReadFile(path))
		if out := expect(t, statusUsage, planLocked+" -e @extra.json -o "+path); !strings.Contains(out, "would overwrite") || !bytes.Equal(before, must(os.ReadFile(path))) {
			t.Errorf("%s: %s", path, out)
		}
	}
	expect(t, statusUsage, "collect --script -o inventory.ini")
	expect(t, statusUsage, "show plan.json -o ./plan.json")
	expect(t, statusUsage, "show plan.json -o a.html -o ./a.html")
}

func TestOutputReplacesItsOwnReports(t *testing.T) {
	enterExample(t, "floating-tag")
	expect(t, statusOK, planLocked+" -o plan.json")
	const host = "hosts/node1.example.com"
	for _, line := range []string{
		"show plan.json", "diff plan.json plan.json", "verify plan.json --hosts hosts",
		"simulate --host " + host + " --snapshot repos --trace update",
		"inspect inventory inventory.ini", "inspect host " + host, "inspect repo repos/rhel-7-server-rpms",
	} {
		args := append(strings.Fields(line), append(everyFormat("out"), "-o", "hosts/out.json.gz")...)
		runReporting(t, args...)
		runReporting(t, args...)
	}
	expect(t, statusOK, "collect --script -o collect.sh")
	expect(t, statusOK, "collect --script -o collect.sh")
	writeFile(t, "empty", "")
	expect(t, statusOK, "show plan.json -o empty")
}

func TestOutputIsCompressedByItsExtension(t *testing.T) {
	enterExample(t, "locked-upgrade")
	expect(t, statusOK, planLocked+" -o plan.json -o plan.json.gz -o plan.json.ZST")
	plain := must(os.ReadFile("plan.json"))
	for _, path := range []string{"plan.json.gz", "plan.json.ZST"} {
		packed := must(os.ReadFile(path))
		if len(packed) > len(plain)/4 || expect(t, statusOK, "show --format json "+path) != string(plain) {
			t.Errorf("%s has %d of %d bytes, or reads back as another plan", path, len(packed), len(plain))
		}
		writeFile(t, "cut", string(packed[:len(packed)-3]))
		expect(t, statusError, "show cut")
	}
}

func TestOutputToADescriptorAddsToTheLog(t *testing.T) {
	enterExample(t, "locked-upgrade")
	expect(t, statusOK, planLocked+" -o plan.json")
	want := "earlier\n" + expect(t, statusOK, "show plan.json --format text") + "later\n"
	for _, script := range []string{
		"echo earlier >log; { updrift show plan.json -o text=/dev/stdout; echo later; } >>log",
		"{ echo earlier; updrift show plan.json -o text=/dev/stdout; echo later; } >log",
		"{ echo earlier >&3; updrift show plan.json -o text=/dev/fd/3; echo later >&3; } 3>log",
		"ln -s /dev/stderr out.txt; { echo earlier; updrift show plan.json -o out.txt; echo later; } >log 2>&1",
	} {
		if out, err := exec.CommandContext(t.Context(), "sh", "-c", script).CombinedOutput(); err != nil || string(must(os.ReadFile("log"))) != want {
			t.Errorf("%s: %v %s\n%s", script, err, out, must(os.ReadFile("log")))
		}
	}
}

func TestShownSecretsAreForTheirOwner(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "inventory", "n1 oreg_auth_password=hunter2\n")
	writeFile(t, "old.json", "")
	expect(t, statusOK, "inspect inventory inventory --show-secrets -o old.json -o new.html")
	for _, path := range []string{"old.json", "new.html"} {
		if mode := must(os.Stat(path)).Mode(); mode != ownerOnly {
			t.Errorf("%s has the mode %v", path, mode)
		}
	}
	if left := must(filepath.Glob(".*")); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
}

func TestMessagesRepeatNoPassword(t *testing.T) {
	for message, want := range map[string]string{
		`open https://me:hunter2@127.0.0.1/os: no such file`:       `open https://127.0.0.1/os: no such file`,
		`open https:/me:hunter2@127.0.0.1/os: no such file`:        `open https:/127.0.0.1/os: no such file`,
		`"http_proxy=http://me:hun ter/2@127.0.0.1:1" is no verb`:  `"http_proxy=http://127.0.0.1:1" is no verb`,
		`http://127.0.0.1:80/a and ftp://me:h@2@127.0.0.1/b fail.`: `http://127.0.0.1:80/a and ftp://127.0.0.1/b fail.`,
		`https://127.0.0.1/os?token=hunter2, it says`:              `https://127.0.0.1/os?token=***, it says`,
		`hosts:14: see /etc/yum.conf:2`:                            `hosts:14: see /etc/yum.conf:2`,
	} {
		if got := printable(message); got != want {
			t.Errorf("%s\n got %s\nwant %s", message, got, want)
		}
	}
}
