package planner

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/recipe"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// Definitions returns the repository definitions to load for some hosts. Each
// is enabled if any of the yum commands uses it, or with no commands, if its
// host enables it.
func Definitions(hosts map[string]*inventory.Host, commands ...[]string) []repo.Definition {
	var parsed []txn.Command
	for _, args := range commands {
		// A command that is refused needs no repository; planning reports it.
		if c, err := recipe.Parse(newManagers().of(nil), args); err == nil {
			parsed = append(parsed, c)
		}
	}
	var definitions []repo.Definition
	seen := map[*inventory.Settings]bool{}
	for _, name := range slices.Sorted(maps.Keys(hosts)) {
		settings := hosts[name].Settings
		if seen[settings] {
			continue
		}
		seen[settings] = true
		var repos []txn.Repo
		for _, d := range settings.Repos {
			repos = append(repos, txn.Repo{Definition: d})
		}
		used := map[string]bool{}
		for _, c := range parsed {
			for _, r := range c.EnabledRepos(repos) {
				used[r.ID] = true
			}
		}
		for _, d := range settings.Repos {
			d.Enabled = used[d.ID] || len(commands) == 0 && d.Enabled
			definitions = append(definitions, d)
		}
	}
	return definitions
}

// inputs names the hosts and the repositories by checksum.
func (f *fleet) inputs() []plan.Input {
	var inputs []plan.Input
	if len(f.hosts) > 0 {
		sum := sha256.New()
		for _, name := range slices.Sorted(maps.Keys(f.hosts)) {
			fmt.Fprintf(sum, "%q %s %s\n", name, f.hosts[name].Listing.Digest(), f.hosts[name].Settings.Digest())
		}
		inputs = append(inputs, plan.Input{Kind: plan.InputHosts, Name: "captures", Checksum: fmt.Sprintf("sha256:%x", sum.Sum(nil))})
	}
	for _, r := range f.used() {
		inputs = append(inputs, repositoryInput(r))
	}
	return inputs
}

// repositoryInput names a repository by the checksum that its repomd.xml gives
// for the primary metadata.
func repositoryInput(r *index.Repository) plan.Input {
	return plan.Input{Kind: plan.InputRepository, Name: r.ID(), Checksum: r.Checksum().String()}
}

func fileInputs(kind plan.InputKind, files ...inventory.File) []plan.Input {
	var inputs []plan.Input
	for _, file := range files {
		inputs = append(inputs, plan.Input{Kind: kind, Name: file.Name, Checksum: "sha256:" + file.SHA256})
	}
	return inputs
}
