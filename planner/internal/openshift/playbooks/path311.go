package playbooks

import (
	"slices"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
)

// path311 is upgrades/v3_11.
var path311 = upgradePath{oldest: facts.R310, docker: "1.13", controlPlane: slices.Concat(firstPart311, secondPart311), nodes: nodes311}

// firstPart311 resolves the versions with the inventory's openshift_release,
// which therefore pins here and nowhere else.
var firstPart311 = slices.Concat([]play{
	evaluateGroups,
	sanitize(everyHost),
}, resolution(toTarget, clusterHosts), []play{
	only(func(r *run) bool { return !r.skipSanity }, sanityPlay(everyHost))[0],
	{On: firstMaster, Offline: true, Tasks: []task{
		{Name: "Validate certificate configuration", Do: func(r *run, h *host, _ string) { r.failAll(h, r.checked.Certificates) }},
	}},
	{On: allNodes, Tasks: []task{{Name: "Install registry_auth dependencies", When: notAtomic, Do: present("atomic skopeo")}}},
})

var secondPart311 = slices.Concat([]play{
	base311(controlHosts),
	inspectCertificates(mastersAndEtcd),
	setRelease(controlHosts),
	updateRepos(controlHosts),
	excludersOff(masters),
}, resolution(toTarget, mastersAndEtcd), []play{
	verifyCluster,
	verifyTargets(masters),
	verifyDocker(mastersAndEtcd),
	sanityPlay(controlHosts),
}, etcdSteps(etcdHosts.but(masters), "3.2"), []play{
	{On: masters, Batches: oneAtATime, Tasks: []task{criToolsTask}},
	gateOnMasters,
	{On: masters, Batches: oneAtATime, Tasks: slices.Concat(download311, install311)},
	{On: masters, Tasks: excludersOn, Then: finishMasters},
})

var nodes311 = slices.Concat([]play{
	evaluateGroups,
	sanitize(everyHost),
	base311(everyHost),
	inspectCertificates(allNodes),
	setRelease(everyHost),
	selectNodes,
	updateRepos(selectedNodes),
	excludersOff(selectedWorkers),
}, resolution(toInstalled, clusterHosts), []play{
	verifyCluster,
	verifyMasters,
	verifyTargets(selectedNodes),
	verifyDocker(selectedNodes),
	sanityPlay(everyHost),
}, upgradeWorkers(download311, install311))

func base311(on pattern) play {
	return play{On: on, Fatal: true, Tasks: []task{clockTask, kernelTask, {Name: installerDeps, When: notAtomic,
		Do: present("python-ipaddress iproute dbus-python PyYAML libsemanage-python yum-utils python-docker-py")}}}
}

func inspectCertificates(on pattern) play {
	return play{On: on, Fatal: true, Tasks: []task{{Name: "Ensure python dateutil library is present", When: notAtomic, Do: present("python-dateutil")}}}
}

var download311 = slices.Concat(downloadRuntimes, []task{
	{Name: "download new node packages", When: notAtomic, Do: strictCommand("install -y --downloadonly" + nodePackages310)},
})

var install311 = slices.Concat(installRuntimes, []task{
	{Name: "install new node packages", When: notAtomic, Do: command("install -y" + nodePackages310)},
	dnsmasqTask,
	moved,
})
