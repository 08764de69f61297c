package inventory_test

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/inventory"
)

var recordAnsible = flag.Bool("record", false, "ask the installed Ansible again, and rewrite testdata/ansible/*.json")

// ansibleCases unpacks the cases, and returns their directory.
func ansibleCases(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	archive, err := txtar.ParseFile("testdata/ansible/cases.txtar")
	if err == nil {
		err = txtar.Write(archive, dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// ansibleAnswer returns what Ansible said when last asked.
func ansibleAnswer[T any](t *testing.T, name string, ask func() T) (answer T) {
	t.Helper()
	path := filepath.Join("testdata", "ansible", name+".json")
	if *recordAnsible {
		repotest.Need(t, "ansible")
		encoded, err := json.MarshalIndent(ask(), "", " ")
		if err == nil {
			err = os.WriteFile(path, append(encoded, '\n'), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if !readAnswer(t, path, &answer) {
		t.Fatalf("%s is missing; run with -record", path)
	}
	return answer
}

func runAnsible(dir, program string, args ...string) ([]byte, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "LC_ALL=C.UTF-8", "ANSIBLE_INVENTORY_ENABLED=host_list,yaml,ini", "ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=1")
	return cmd.Output()
}

func caseOptions(dir string) inventory.Options {
	o := inventory.Options{Sources: []string{"hosts"}}
	if listed, err := os.ReadFile(filepath.Join(dir, "sources")); err == nil {
		o.Sources = strings.Fields(string(listed))
	}
	o.VaultPasswordFiles, _ = filepath.Glob(filepath.Join(dir, "password"))
	return o
}

// askInventory returns the output of ansible-inventory --list, or null if it refuses.
func askInventory(dir string) json.RawMessage {
	o, args := caseOptions(dir), []string{"--list"}
	for _, source := range o.Sources {
		args = append(args, "-i", source)
	}
	for _, file := range o.VaultPasswordFiles {
		args = append(args, "--vault-password-file", file)
	}
	out, err := runAnsible(dir, "ansible-inventory", args...)
	if err != nil {
		return nil
	}
	return out
}

// Ansible's answer is compared twice: as plain JSON for the variables, and read back as an export for the groups.
func TestInventoriesLikeAnsible(t *testing.T) {
	dirs, _ := filepath.Glob(filepath.Join(ansibleCases(t), "*"))
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return filepath.Base(dir) == "templates" })
	answers := ansibleAnswer(t, "answers", func() map[string]json.RawMessage {
		asked := map[string]json.RawMessage{}
		for _, dir := range dirs {
			asked[filepath.Base(dir)] = askInventory(dir)
		}
		return asked
	})
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Chdir(dir)
			answer := answers[filepath.Base(dir)]
			inv, err := inventory.Load(caseOptions(dir))
			if refused := string(answer) == "null"; refused != (err != nil) {
				t.Fatalf("Ansible refuses: %v; our error: %v", refused, err)
			} else if refused != strings.HasPrefix(filepath.Base(dir), "bad-") {
				t.Fatalf("the case does not test what its name says: %v", err)
			} else if refused {
				return
			}
			var listed struct {
				Meta struct{ Hostvars map[string]map[string]any } `json:"_meta"`
			}
			if err := json.Unmarshal(answer, &listed); err != nil {
				t.Fatal(err)
			}
			got := listInventory(t, inv, inv.Written)
			for host, vars := range got.Hosts {
				if want := listed.Meta.Hostvars[host]; len(want)+len(vars) > 0 && !cmp.Equal(want, vars) {
					t.Errorf("%s, -Ansible +ours:\n%s", host, cmp.Diff(want, vars))
				}
			}
			exported := loadFiles(t, inventory.Options{}, "hosts", string(answer))
			if diff := cmp.Diff(listInventory(t, exported, exported.Written), got); diff != "" {
				t.Errorf("-export +source:\n%s", diff)
			}
		})
	}
}

func TestPatternsLikeAnsible(t *testing.T) {
	dir := filepath.Join(ansibleCases(t), "patterns")
	patterns := strings.Fields(`all * cluster ungrouped nosuch masters:infra infra,masters nodes:!masters !masters:nodes
		nodes:&masters &infra m* n?.example.com n[12].example.com n[!12].* ~n[1-2] ~(masters|lone) nodes[0] nodes[-1]
		nodes[1:2] nodes[2:] nodes[2:0] nodes[3:99] masters[0]:lone 2001:db8::1 all,!2001:db8::1 m2.example.com`)
	answers := ansibleAnswer(t, "patterns", func() map[string]string {
		asked := map[string]string{}
		for _, pattern := range patterns {
			asked[pattern] = "refused"
			if out, err := runAnsible(dir, "ansible", "-i", "hosts", "--list-hosts", pattern); err == nil {
				asked[pattern] = strings.Join(strings.Fields(string(out))[2:], " ")
			}
		}
		return asked
	})
	inv := mustLoad(t, inventory.Options{Sources: []string{filepath.Join(dir, "hosts")}})
	for _, pattern := range patterns {
		hosts, err := inv.Match(pattern)
		if err != nil {
			hosts = []string{"refused"}
		}
		if got := strings.Join(hosts, " "); got != answers[pattern] {
			t.Errorf("%s matches %q, and for Ansible %q", pattern, got, answers[pattern])
		}
	}
}

// askValue has Ansible render a variable. The debug action runs on the controller, and connects to nothing.
func askValue(t *testing.T, dir, host, name string, args ...string) any {
	t.Helper()
	tree := t.TempDir()
	args = append(args, "-i", "hosts", "-c", "local", "-m", "debug", "-a", "var="+name, "--tree", tree, host)
	if out, err := runAnsible(dir, "ansible", args...); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	var result map[string]any
	readAnswer(t, filepath.Join(tree, host), &result)
	return result[name]
}

func TestTemplatesLikeAnsible(t *testing.T) {
	const host = "h.example.com"
	dir := filepath.Join(ansibleCases(t), "templates")
	answer := ansibleAnswer(t, "templates", func() any { return askValue(t, dir, host, "agreed") })
	inv := mustLoad(t, inventory.Options{Sources: []string{filepath.Join(dir, "hosts")}})
	written, _ := inv.Written(host, "agreed")
	wants, _ := answer.([]any)
	if len(wants) != len(written.Value.List()) {
		t.Fatalf("the recording does not fit the cases: %v", answer)
	}
	for i, template := range written.Value.List() {
		v, _ := inv.Set("it", template.String()).Var(host, "it")
		got := plainValue(t, v.Value)
		if v.Value.Kind() == inventory.String {
			got = v.Value.String()
		}
		if v.Unknown != "" || !cmp.Equal(wants[i], got) {
			t.Errorf("%q\n gives %#v %s\n Ansible %#v", template, got, v.Unknown, wants[i])
		}
	}
}

func TestExtraVariablesLikeAnsible(t *testing.T) {
	dir := filepath.Join(ansibleCases(t), "precedence")
	options := []string{
		"@" + filepath.Join(dir, "group_vars/all.yml"),
		`a=3.10  b="x y" c='q' d={{ a | default('z z') }} e=x=y f=a\tb\d g= h=[1,2] v_own=first`,
		`{"i": 3.10, "v_own": "last"}`, `{j: yes}`,
	}
	names := strings.Split("a,b,c,d,e,f,g,h,i,j,v_own,v_host", ",")
	answer := ansibleAnswer(t, "extra", func() any {
		var args []string
		for _, option := range options {
			args = append(args, "-e", option)
		}
		return askValue(t, dir, "h", "["+strings.Join(names, ",")+"]", args...)
	})
	inv := mustLoad(t, inventory.Options{Sources: []string{filepath.Join(dir, "hosts")}, ExtraVars: options})
	var got []any
	for _, name := range names {
		v, _ := inv.Var("h", name)
		if got = append(got, plainValue(t, v.Value)); !v.Extra {
			t.Errorf("%s is not marked as from -e", name)
		}
	}
	if diff := cmp.Diff(answer, any(got)); diff != "" {
		t.Errorf("-Ansible +ours:\n%s", diff)
	}
}
