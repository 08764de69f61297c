package playbooks

import (
	"slices"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
)

// path39 is upgrades/v3_9. Masters on 3.7 are upgraded twice, first to 3.8.
var path39 = upgradePath{oldest: facts.R37, docker: "1.12", controlPlane: controlPlane39, nodes: nodes39}

var controlPlane39 = slices.Concat(
	[]play{evaluateGroups, sanitize(controlHosts), base39(controlHosts)},
	only(startsBelow38, slices.Concat(
		prepareMasters39,
		[]play{{Then: aimAt38}},
		resolution(toTarget, mastersAndEtcd),
		upgradeMasters39,
		[]play{{Then: aimAt39}},
	)...),
	[]play{{Then: func(r *run) { r.oldest = facts.R38 }}},
	prepareMasters39,
	upgradeMasters39,
	[]play{{On: masters, Tasks: excludersOn, Then: finishMasters}},
)

var prepareMasters39 = slices.Concat([]play{
	selectNodes,
	updateRepos(controlHosts),
	healthChecks(controlHosts),
	excludersOff(masters),
}, resolution(toTarget, mastersAndEtcd))

const masterPackages39 = "install -y {S}{V} {S}-master{V} {S}-node{V} {sdn} {S}-clients{V}"

var upgradeMasters39 = slices.Concat([]play{
	verifyCluster,
	verifyTargets(masters),
	verifyDocker(mastersAndEtcd),
}, etcdBefore310(onRPMs), []play{
	{On: masters, Batches: oneAtATime, Tasks: []task{
		{Name: "Upgrade master packages - yum", When: both(onRPMs, aimsAt(facts.R38)), Do: command(masterPackages39 + " --exclude *{S}*3.9*")},
		{Name: "Upgrade master packages - yum", When: both(onRPMs, aimsAt(facts.R39)), Do: command(masterPackages39)},
		moved,
	}},
	gateOnMasters,
	installClients(onRPMs),
	gateOnMasters,
	// The playbook means to skip this in the 3.8 pass, but tests a fact that a
	// play's hosts line cannot see.
	{On: masters.and(selectedNodes), Batches: masterBatches, Tasks: slices.Concat(download39, install39)},
})

var nodes39 = slices.Concat([]play{
	evaluateGroups,
	sanitize(everyHost),
	base39(everyHost),
	{Then: func(r *run) { r.oldest = facts.R37 }},
	setRelease(everyHost),
	selectNodes,
	updateRepos(allNodes),
	healthChecks(allNodes),
	excludersOff(allNodes.but(masters)),
}, resolution(toInstalled, clusterHosts), []play{
	verifyCluster,
	verifyMasters,
	verifyTargets(allNodes),
	verifyDocker(allNodes),
}, upgradeWorkers(download39, install39))

func base39(on pattern) play {
	return play{On: on, Fatal: true, Tasks: append([]task{kernelTask}, baseBefore310...)}
}

var download39 = slices.Concat(downloadRuntimes, []task{
	{Name: "download new node packages", When: onRPMs, Since: siblingsNamed, Do: command("install -y --downloadonly {S}{V} {S}-node{V} {sdn} {S}-clients{V} PyYAML dnsmasq")},
	{Name: "download new node packages", When: onRPMs, Before: siblingsNamed, Do: command("install -y --downloadonly {S}-node{V} PyYAML dnsmasq")},
	{Name: "download openvswitch upgrade rpm", When: usesSDN, Do: command("update -y --downloadonly openvswitch")},
})

var install39 = slices.Concat(installRuntimes, []task{
	{Name: "install new node packages", When: onRPMs, Since: siblingsNamed, Do: command("install -y {S}{V} {S}-node{V} {sdn} {S}-clients{V} PyYAML")},
	{Name: "install new node packages", When: onRPMs, Before: siblingsNamed, Do: command("install -y {S}-node{V} PyYAML openvswitch")},
	// The braces are the playbook's own typo. yum skips them as an unknown name.
	{Name: "install new openvswitch", When: usesSDN, Since: siblingsNamed, Do: command("install -y openvswitch }}")},
	dnsmasqTask,
	moved,
})

func startsBelow38(r *run) bool {
	return r.first.from != "" && facts.Below(r.first.from, facts.R38.String())
}

func aimsAt(release facts.Release) condition {
	return func(r *run, _ *host) bool { return r.aim == release }
}

// aimAt38 is pre/version_override.yml.
func aimAt38(r *run) {
	saved := r.first.Versions
	saved.Release = saved.Release.Or(r.aim.String())
	r.saved, r.aim = &saved, facts.R38
	for _, h := range r.where(mastersAndEtcd) {
		h.Version.Assign(r.aim.String(), nil)
		h.Release.Assign(r.aim.String(), nil)
	}
}

func aimAt39(r *run) {
	for _, h := range r.where(mastersAndEtcd) {
		h.Release.CopyOf(r.saved.Release)
		h.Version.CopyOf(r.saved.Version)
		h.Pkg.CopyOf(r.saved.Pkg)
		h.Tag.CopyOf(r.saved.Tag)
	}
	r.saved, r.aim = nil, facts.R39
}
