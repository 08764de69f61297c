package planner

import (
	"maps"
	"slices"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/shell"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo"
)

// Definitions returns the repository definitions to load for some hosts. Each
// is enabled if any of the commands uses it, or with no commands, if its host
// enables it.
func Definitions(hosts map[string]*inventory.Host, commands ...[]string) []repo.Definition {
	managers := newManagers()
	parsed := map[txn.Manager][]txn.Command{}
	for _, args := range commands {
		// A command that is refused needs no repository; planning reports it.
		line, _ := shell.ReadCommand(shell.Join(args), shell.Host{Kernel: "0", Arch: "noarch"})
		for _, call := range line.Commands() {
			for _, m := range managers {
				if c, err := m.Parse(call.Args); err == nil {
					parsed[m] = append(parsed[m], c)
				}
			}
		}
	}
	var definitions []repo.Definition
	seen := map[*inventory.Settings]bool{}
	for _, name := range slices.Sorted(maps.Keys(hosts)) {
		h := hosts[name]
		if seen[h.Settings] {
			continue
		}
		seen[h.Settings] = true
		own := parsed[managers.of(h)]
		if !h.ManagerKnown {
			own = slices.Concat(slices.Collect(maps.Values(parsed))...)
		}
		used := usedBy(own, h.Settings.Repos)
		for _, d := range h.Settings.Repos {
			d.Enabled = used[d.ID] || len(commands) == 0 && d.Enabled
			definitions = append(definitions, d)
		}
	}
	return definitions
}

func usedBy(commands []txn.Command, definitions []repo.Definition) map[string]bool {
	var repos []txn.Repo
	for _, d := range definitions {
		repos = append(repos, txn.Repo{Definition: d})
	}
	used := map[string]bool{}
	for _, c := range commands {
		for _, r := range c.EnabledRepos(repos) {
			used[r.ID] = true
		}
	}
	return used
}
