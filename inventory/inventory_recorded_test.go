package inventory_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/inventory"
)

// ansibleListing is an inventory as ansible-inventory lists it, with each group's hosts sorted.
type ansibleListing struct {
	Groups map[string][]string
	Hosts  map[string]map[string]any
	Error  string
}

func listInventory(t *testing.T, inv *inventory.Inventory, get func(host, name string) (inventory.Variable, bool)) ansibleListing {
	t.Helper()
	l := ansibleListing{Groups: map[string][]string{}, Hosts: map[string]map[string]any{}}
	for _, group := range inv.Groups() {
		l.Groups[group] = append([]string{}, slices.Sorted(slices.Values(inv.Group(group)))...)
	}
	for _, host := range inv.Hosts() {
		l.Hosts[host] = map[string]any{}
		for _, name := range inv.Names(host) {
			v, _ := get(host, name)
			l.Hosts[host][name] = plainValue(t, v.Value)
		}
	}
	return l
}

func plainValue(t *testing.T, v inventory.Value) (plain any) {
	t.Helper()
	encoded, err := json.Marshal(v)
	if err == nil {
		err = json.Unmarshal(encoded, &plain)
	}
	if err != nil {
		t.Fatal(err)
	}
	return plain
}

func readAnswer(t *testing.T, path string, into any) bool {
	t.Helper()
	raw, err := os.ReadFile(path)
	if os.IsNotExist(err) {
		return false
	}
	if err == nil {
		err = json.Unmarshal(raw, into)
	}
	if err != nil {
		t.Fatal(err)
	}
	return true
}

func TestRecordedInventories(t *testing.T) {
	for _, answer := range repotest.RecordedGlob(t, "inventories", "*", "expected.json") {
		dir := filepath.Dir(answer)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			var want ansibleListing
			readAnswer(t, answer, &want)
			var o inventory.Options
			o.Sources, _ = filepath.Glob(filepath.Join(dir, "hosts*"))
			o.VaultPasswordFiles, _ = filepath.Glob(filepath.Join(dir, "vault-password"))
			inv, err := inventory.Load(o)
			if want.Error != "" {
				if err == nil && !strings.Contains(strings.Join(inv.Warnings(), "\n"), "Ansible will not") {
					t.Fatalf("accepted, but Ansible says: %s", want.Error)
				}
				t.Log(err)
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, listInventory(t, inv, inv.Written)); diff != "" {
				t.Errorf("-Ansible +ours:\n%s", diff)
			}
			// Rendering everything also shows that no public template trips the renderer.
			got := listInventory(t, inv, inv.Var).Hosts
			var rendered map[string]map[string]any
			if readAnswer(t, filepath.Join(dir, "rendered.json"), &rendered) && !cmp.Equal(rendered, got) {
				t.Errorf("rendered, -Ansible +ours:\n%s", cmp.Diff(rendered, got))
			}
		})
	}
}
