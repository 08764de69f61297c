package planner_test

import (
	"context"
	"fmt"
	"log"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
)

func Example() {
	const dir = "../fixtures/examples/pinned-upgrade/"
	ctx := context.Background()

	inv, err := inventory.Load(inventory.Options{Sources: []string{dir + "inventory.ini"}})
	if err != nil {
		log.Fatal(err)
	}
	hosts, err := inventory.LoadHosts(dir+"hosts", inv.Hosts())
	if err != nil {
		log.Fatal(err)
	}
	repos, err := repo.Load(ctx, repo.Sources{Snapshot: dir + "repos"}, planner.Definitions(hosts))
	if err != nil {
		log.Fatal(err)
	}
	p, err := planner.Upgrade(ctx, planner.Cluster{Inventory: inv, Hosts: hosts, Repos: repos}, planner.UpgradeOptions{})
	if err != nil {
		log.Fatal(err)
	}

	fmt.Println(p.Verdict)
	for _, f := range p.Findings {
		if f.Rule == plan.PackageDrift {
			fmt.Println(f.Subject, "ends on", f.Actual)
		}
	}
	fmt.Println(p.Fixes[0].Summary)
	// Output:
	// drift
	// atomic-openshift ends on 3.10.149
	// atomic-openshift-clients ends on 3.10.149
	// atomic-openshift-hyperkube ends on 3.10.149
	// atomic-openshift-node ends on 3.10.149
	// Exclude the newer builds in yum.conf
}
