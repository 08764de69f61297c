package checks

import (
	"fmt"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// Cache says whether the metadata that a host has cached of a repository, if any, is that
// with the given primary file, and whether its capture tells.
type Cache func(id string, primary index.Checksum) (same, known bool)

// cachedMetadata reports the repositories that a host may see as they once were.
func cachedMetadata(run *replay.Run, e Evidence) []plan.Finding {
	var findings []plan.Finding
	for _, c := range run.Known() {
		for _, r := range keptInCache(c) {
			for _, name := range c.Names {
				if e.Caches[name] == nil {
					continue
				}
				same, known := e.Caches[name](r.ID, r.Content.Checksum())
				if same && known {
					continue
				}
				seen, advice := "what it has cached was not captured", "Capture the host with `updrift collect`, which notes the cache's checksum."
				if known {
					seen, advice = "what it has cached is not the metadata that was given", "Run `yum clean all` on the host, and capture it again."
				}
				f := plan.NewFinding(plan.InputIncomplete, "cache of "+r.ID, []string{name},
					fmt.Sprintf("metadata_expire lets the host keep old metadata of repository %s for days or for ever, and %s.", r.ID, seen))
				f.Advice = advice
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// keptInCache returns the repositories that a cohort's steps use, and whose metadata does not soon expire.
func keptInCache(c *replay.Cohort) (kept []txn.Repo) {
	pending := map[string]bool{}
	for _, r := range c.Moment().Start().Repos {
		if r.Access.KeepsCache && r.Content != nil {
			pending[r.ID] = true
		}
	}
	if len(pending) == 0 {
		return nil
	}
	steps := c.Moment().Steps()
	used := txn.Enabled(c.Moment().Start().Repos)
	for _, step := range steps {
		used = append(used, step.Repos()...)
	}
	for _, r := range used {
		if pending[r.ID] && r.Content != nil {
			pending[r.ID], kept = false, append(kept, r)
		}
	}
	return kept
}
