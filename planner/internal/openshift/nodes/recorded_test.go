package nodes

import (
	"path/filepath"
	"testing"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
)

// For every public inventory that would lose something in 3.10, the snippet keeps it.
func TestSnippetOnRecordedInventories(t *testing.T) {
	root := repotest.Recorded(t)
	check := func(sources ...string) ([]plan.Finding, error) {
		inv, err := inventory.Load(inventory.Options{Sources: sources})
		if err != nil {
			return nil, err
		}
		c := facts.NewCluster(inv, nil, nil)
		c.Target, c.Installer, c.Playbook = r310, facts.LastInstaller(r310), facts.Upgrade
		return Check(c, setup{from: r39}.run()).Findings, nil
	}
	files, _ := filepath.Glob(filepath.Join(root, "inventories/*/hosts*"))
	pasted := 0
	for _, file := range files {
		findings, err := check(file)
		if err != nil || len(findings) == 0 || findings[0].Snippet == "" {
			continue
		}
		pasted++
		snippet := findings[0].Snippet
		findings, err = check(file, write(t, filepath.Join(t.TempDir(), filepath.Base(file)), snippet))
		if err != nil {
			t.Errorf("%s: %v in\n%s", file, err, snippet)
		}
		for _, f := range findings {
			if f.Snippet != "" {
				t.Errorf("%s: after pasting\n%s\n%s", file, snippet, f.Message)
			}
		}
	}
	if pasted == 0 {
		t.Error("no inventory had anything to keep")
	}
	t.Logf("%d snippets pasted", pasted)
}
