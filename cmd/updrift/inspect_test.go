package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
)

func TestInspectRecordedInventories(t *testing.T) {
	for _, answer := range repotest.RecordedGlob(t, "inventories", "*", "expected.json") {
		t.Run(filepath.Base(filepath.Dir(answer)), func(t *testing.T) { inspectRecordedInventory(t, answer) })
	}
}

func inspectRecordedInventory(t *testing.T, answer string) {
	var want map[string]any
	raw, err := os.ReadFile(answer)
	if err == nil {
		err = json.Unmarshal(raw, &want)
	}
	if err != nil {
		t.Fatal(err)
	}
	args, _ := filepath.Glob(filepath.Join(filepath.Dir(answer), "hosts*"))
	if passwords, _ := filepath.Glob(filepath.Join(filepath.Dir(answer), "vault-password")); passwords != nil {
		args = append(args, "--vault-password-file", passwords[0])
	}
	for format, decode := range map[string]func([]byte, any) error{"json": json.Unmarshal, "yaml": yamlAsJSON} {
		var stdout, stderr bytes.Buffer
		code := run(t.Context(), append([]string{"updrift", "inspect", "inventory", "--show-secrets", "--format", format}, args...), &stdout, &stderr)
		if want["error"] != nil {
			if code != statusError && !strings.Contains(stderr.String(), "Ansible will not") {
				t.Fatalf("exit status %d, but Ansible says: %s", code, want["error"])
			}
			return
		}
		var got map[string]any
		if err := decode(stdout.Bytes(), &got); err != nil || code != statusOK {
			t.Fatalf("%s: exit status %d, %v: %s", format, code, err, &stderr)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s, -Ansible +ours:\n%s", format, diff)
		}
	}
}

// yamlAsJSON decodes YAML to the types that encoding/json would give.
func yamlAsJSON(raw []byte, into any) error {
	var tree any
	if err := yaml.Unmarshal(raw, &tree); err != nil {
		return err
	}
	encoded, err := json.Marshal(tree)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, into)
}
