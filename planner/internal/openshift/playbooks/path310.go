package playbooks

import (
	"slices"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
)

// path310 is upgrades/v3_10.
var path310 = upgradePath{oldest: facts.R39, docker: "1.13", controlPlane: controlPlane310, nodes: nodes310}

var controlPlane310 = slices.Concat([]play{
	evaluateGroups,
	sanitize(controlHosts.or(allNodes)),
	base310(controlHosts),
	setRelease(controlHosts),
	selectNodes,
	updateRepos(controlHosts),
	excludersOff(masters),
}, resolution(toTarget, mastersAndEtcd), []play{
	verifyCluster,
	verifyTargets(masters),
	verifyDocker(mastersAndEtcd),
	sanityPlay(controlHosts),
	{On: masters, Batches: oneAtATime, Tasks: []task{criToolsTask}},
	{On: masters, Batches: oneAtATime, Tasks: slices.Concat(download310, install310)},
}, etcdSteps(etcdHosts.but(masters), "3.2"), []play{
	{On: masters, Batches: oneAtATime, Tasks: []task{
		{Name: "Install httpd-tools if needed", When: func(_ *run, h *host) bool { return h.checked.HTPasswd && !h.Atomic }, Do: present("httpd-tools")},
		criToolsTask,
		{Name: "Remove atomic-openshift-master package", When: notAtomic, Since: masterPackageRemoved, Do: absent("{S}-master")},
	}},
	gateOnMasters,
	installClients(notAtomic),
	gateOnMasters,
	{On: masters, Tasks: excludersOn, Then: finishMasters},
})

var nodes310 = slices.Concat([]play{
	evaluateGroups,
	sanitize(everyHost),
	base310(everyHost),
	setRelease(everyHost),
	selectNodes,
	updateRepos(allNodes),
	excludersOff(allNodes.but(masters)),
}, resolution(toInstalled, clusterHosts), []play{
	verifyCluster,
	verifyMasters,
	verifyTargets(allNodes),
	verifyDocker(allNodes),
	sanityPlay(everyHost),
}, upgradeWorkers(download310, install310))

func base310(on pattern) play {
	return play{On: on, Fatal: true, Tasks: append([]task{clockTask, kernelTask},
		each(installerDeps, notAtomic, "iproute", "dbus-python", "PyYAML", "python-ipaddress", "libsemanage-python", "yum-utils", "python-docker-py")...)}
}

var criToolsTask = task{Name: "Ensure cri-tools installed", When: usesCRIO, Do: present("cri-tools")}

// Neither list names {S}-master or {S}-sdn-ovs, although a 3.9 host has them
// and each needs its siblings' exact version. That is Red Hat bug 1721406.
const (
	nodePackages310      = " {S}{V} {S}-hyperkube{V} {S}-node{V} {S}-clients{V}"
	earlyNodePackages310 = " {S}-node{V} {S}-clients{V} PyYAML"
)

var download310 = slices.Concat(downloadRuntimes, []task{
	{Name: "download new node packages", When: notAtomic, Since: siblingsNamed, Do: strictCommand("install -y --downloadonly" + nodePackages310)},
	{Name: "download new node packages", When: notAtomic, Since: missingNameFails, Before: siblingsNamed, Do: strictCommand("install -y --downloadonly" + earlyNodePackages310)},
	{Name: "download new node packages", When: notAtomic, Before: missingNameFails, Do: command("install -y --downloadonly" + earlyNodePackages310)},
})

var install310 = slices.Concat(installRuntimes, []task{
	{Name: "install new node packages", When: notAtomic, Since: siblingsNamed, Do: command("install -y" + nodePackages310)},
	{Name: "install new node packages", When: notAtomic, Before: siblingsNamed, Do: command("install -y" + earlyNodePackages310)},
	{Name: "Uninstall openvswitch", When: func(_ *run, h *host) bool { return !h.Atomic && !h.nsx }, Since: openvswitchRemoved, Do: absent("openvswitch")},
	dnsmasqTask,
	moved,
})
