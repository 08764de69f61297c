package planner

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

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
