package playbooks

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/pins"
	"github.com/updrift/updrift/planner/internal/openshift/sanity"
)

// path37 is upgrades/v3_7, whose upgrade.yml is a playbook of its own: it makes
// every check before it changes the masters.
var path37 = upgradePath{oldest: facts.R36, docker: "1.12", whole: upgrade37, controlPlane: controlPlane37, nodes: nodes37}

var upgrade37 = slices.Concat(
	begin37(controlHosts.or(selectedNodes)),
	[]play{excludersOff(masters), excludersOff(selectedWorkers)},
	resolution37,
	[]play{verifyTargets(masters.or(selectedNodes)), verifyDocker(mastersAndEtcd.or(selectedNodes))},
	upgradeMasters37,
	[]play{upgradeWorkers37, {On: masters, Tasks: excludersOn}},
)

var controlPlane37 = slices.Concat(
	begin37(controlHosts),
	[]play{excludersOff(masters)},
	resolution37,
	[]play{verifyTargets(masters), verifyDocker(mastersAndEtcd)},
	upgradeMasters37,
	[]play{{On: masters, Tasks: excludersOn}},
)

var nodes37 = slices.Concat(
	begin37(controlHosts.or(selectedNodes)),
	[]play{excludersOff(selectedWorkers)},
	resolution37,
	[]play{verifyMasters, verifyTargets(selectedNodes), verifyDocker(selectedNodes), upgradeWorkers37},
)

func begin37(repoHosts pattern) []play {
	return []play{
		evaluateGroups,
		{On: everyHost, Fatal: true, Tasks: slices.Concat(
			each("Install firewalld packages", func(_ *run, h *host) bool { return h.firewall && h.firewalld && !h.Atomic }, "firewalld"),
			each("Install iptables packages", func(_ *run, h *host) bool { return h.firewall && !h.firewalld && !h.Atomic }, "iptables", "iptables-services"),
			[]task{sanitizeTask},
			baseBefore310,
		)},
		selectNodes,
		updateRepos(repoHosts),
		verifyCluster,
		healthChecks(everyHost),
	}
}

var upgradeMasters37 = slices.Concat(etcdBefore310(notAtomic), []play{
	{On: masters, Batches: oneAtATime, Tasks: []task{
		{Do: noteCandidates},
		{Name: "Upgrade master packages", When: onRPMs, Do: present("{S}{V} {S}-master{V} {S}-node{V} {sdn} {S}-clients{V} tuned-profiles-{S}-node{V} PyYAML")},
		moved,
	}},
	gateOnMasters,
	installClients(onRPMs),
	gateOnMasters,
	{On: etcdHosts.but(selectedNodes), Batches: oneAtATime, Fatal: true, Tasks: []task{upgradeDocker37}},
	{On: masters.and(selectedNodes), Batches: masterBatches, Tasks: node37, Then: finishMasters},
})

var upgradeWorkers37 = play{On: selectedWorkers, Batches: nodeBatches, Tasks: slices.Concat(node37, excludersOn)}

var upgradeDocker37 = task{Name: "Upgrade Docker", When: dockerDue, Do: present("docker-{docker}")}

var node37 = []task{
	{Do: noteCandidates},
	{Name: "Install Docker", When: func(_ *run, h *host) bool { return h.dockerPackaged && !h.Atomic }, Do: dockerRole},
	dnsmasqTask,
	upgradeDocker37,
	{Name: "Upgrade packages", When: onRPMs, Do: command("install -y {S}{V} {S}-node{V} {sdn} {S}-clients{V} tuned-profiles-{S}-node{V}")},
	{Name: "Ensure python-yaml present for config upgrade", When: onRPMs, Do: present("PyYAML")},
	{Name: "Upgrade openvswitch", When: usesSDN, Do: latest("openvswitch")},
	moved,
}

// resolution37 hands on only openshift_version: each host keeps its own pins.
// An unset package pin stays so on the first master until verifyTargets.
var resolution37 = []play{
	{On: firstMaster, Offline: true, Tasks: versionRole37},
	{On: clusterHosts.but(firstMaster), Offline: true, Tasks: append([]task{{Do: func(r *run, h *host, _ string) {
		h.Version.CopyOf(r.first.Version)
		if !h.Pkg.Set {
			h.Pkg.Assign("-"+h.Version.Value, h.Version.Given)
		}
	}}}, versionRole37...)},
}

var versionRole37 = []task{
	{Name: "Verify openshift_image_tag is valid", Do: func(r *run, h *host, task string) { r.failAll(h, r.tagObjections(h, task)) }},
	{Name: "Get available version", When: func(_ *run, h *host) bool { return h.Roles.Has(facts.Master | facts.Node) }, Do: choose37},
}

// choose37 takes the newest package of any release, and only then asks whether it is a 3.7.
func choose37(r *run, h *host, task string) {
	if h.Containerized {
		r.chooseImageVersion(h)
		r.compareImage37(h)
	} else if r.chooseRPMVersion37(h, task); !h.failed() {
		r.mustBeOfRelease(h)
	}
	if !h.Tag.Set {
		h.Tag.Assign("v"+h.Version.Value, h.Version.Given)
	}
}

func (r *run) chooseRPMVersion37(h *host, task string) {
	if r.versionFromPin(h, task); h.Version.Set || h.failed() {
		return
	}
	w, ok := r.witness(h)
	if !ok {
		r.guessVersion(h, pins.Setting{Value: r.aim.String()})
	} else if newest, ok := r.newest(w, r.service); ok {
		h.Version.Assign(newest.Version, nil)
	} else {
		r.fail(h, r.unavailable(w, task, "version_unavailable", r.service, ""), r.service)
	}
}

func (r *run) compareImage37(h *host) {
	if h.Atomic || !h.sim.Known() {
		return
	}
	const task = "Fail if rpm version and docker image version are different"
	newest, ok := r.newest(h, r.service)
	switch {
	case !ok:
		r.fail(h, r.unavailable(h, task, "version_unavailable", r.service, ""), r.service)
	case newest.Version != h.Version.Value && !h.Pkg.Set && !h.Tag.Set:
		r.fail(h, sanity.Objection{Task: task, Code: "version_differs", Subject: r.service, Advice: "Set " + pins.PkgVar + " and " + pins.TagVar + ".",
			Reason: fmt.Sprintf("the newest %s is %s, but the image is %s", r.service, newest.Version, h.Version.Value)})
	}
}
