package planner_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/report"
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
	// Exclude the newer builds of atomic-openshift*
}

// One command on one host, saved, read back, and held against the host, on which it has not run.
func ExampleSimulate() {
	const dir = "../fixtures/examples/kubeadm/"
	ctx, command := context.Background(), []string{"install", "kubeadm-1.19.16", "--disableexcludes=kubernetes"}

	hosts, err := inventory.LoadHosts(dir+"hosts", []string{"worker1.example.com"})
	if err != nil {
		log.Fatal(err)
	}
	repos, err := repo.Load(ctx, repo.Sources{Snapshot: dir + "repos"}, planner.Definitions(hosts, command))
	if err != nil {
		log.Fatal(err)
	}
	p, err := planner.Simulate(ctx, hosts["worker1.example.com"], repos, command, planner.SimulateOptions{NoFixes: true})
	if err != nil {
		log.Fatal(err)
	}

	var saved bytes.Buffer
	if err := report.Plan(&saved, p, report.JSON, report.Options{}); err != nil {
		log.Fatal(err)
	}
	if p, err = plan.Read(&saved); err != nil {
		log.Fatal(err)
	}
	fmt.Println("before:", planner.VerifyBefore(p, planner.Cluster{Hosts: hosts, Repos: repos}).Verdict)
	fmt.Println("after:", planner.Verify(p, hosts).Verdict)
	// Output:
	// before: matches
	// after: differs
}
