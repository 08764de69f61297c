package playbooks

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/pins"
	"github.com/updrift/updrift/planner/internal/openshift/sanity"
	"github.com/updrift/updrift/planner/internal/tasks"
	"github.com/updrift/updrift/repo/index"
)

// These are the plays that several releases share.

var evaluateGroups = play{On: firstMaster, Offline: true, Tasks: []task{
	{Name: "Evaluate groups", Do: func(r *run, h *host, _ string) { r.failAll(h, r.checked.Groups) }},
}}

var sanitizeTask = task{Name: "Sanitize the inventory", Do: func(r *run, h *host, _ string) { r.failAll(h, h.checked.Sanitize) }}

func sanitize(on pattern) play { return play{On: on, Offline: true, Tasks: []task{sanitizeTask}} }

var selectNodes = play{On: firstMaster, Offline: true, Tasks: []task{
	{Name: "Filter list of nodes to be upgraded", Do: func(r *run, h *host, _ string) { r.failAll(h, r.selection.Objections) }},
}}

// setRelease overwrites the inventory's openshift_release with the target.
func setRelease(on pattern) play {
	return play{On: on, Offline: true, Tasks: []task{
		{Name: "Configure the upgrade target", Do: func(r *run, h *host, _ string) { h.Release.Assign(r.aim.String(), nil) }},
	}}
}

const installerDeps = "Ensure openshift-ansible installer package deps are installed"

var (
	clockTask = task{Name: "Install ntp package", Do: present("ntp"), When: func(_ *run, h *host) bool {
		_, chrony := h.installed("chrony")
		return h.clock && !chrony && !h.Atomic
	}}
	kernelTask  = task{Name: "Ensure minimum kernel version", Since: kernelChecked, Do: verifyKernel}
	dnsmasqTask = task{Name: "Install dnsmasq", When: notAtomic, Do: present("dnsmasq")}

	baseBefore310 = slices.Concat(
		each(installerDeps, notAtomic, "iproute", "dbus-python", "PyYAML", "python-ipaddress", "yum-utils"),
		each("Ensure various deps for running system containers are installed",
			func(_ *run, h *host) bool { return h.systemContainers && !h.Atomic }, "atomic", "ostree", "runc"))
)

// verifyKernel falls back on the newest installed kernel, which is the best
// that the host could be running.
func verifyKernel(r *run, h *host, task string) {
	release := h.rhel()
	var oldest string
	switch release {
	case "7.5":
		oldest = "3.10.0-862.31.1"
	case "7.6":
		oldest = "3.10.0-957.27.2"
	case "7.7":
		oldest = "3.10.0-1062"
	default:
		return
	}
	var kernel string
	if h.Capture != nil {
		kernel = h.Capture.Kernel
	}
	if n, ok := h.installed("kernel"); ok && kernel == "" {
		kernel = n.Version + "-" + n.Release
	}
	if kernel == "" || r.validKernel == [2]string{release, kernel} || !facts.Below(kernel, oldest) {
		r.validKernel = [2]string{release, kernel}
		r.doubtKernel(h, oldest)
		return
	}
	r.fail(h, sanity.Objection{Task: task, Code: "kernel_too_old", Subject: "kernel", Advice: "Update the kernel and reboot first.",
		Reason: fmt.Sprintf("RHEL %s needs kernel %s or later, and the host has %s", release, oldest, kernel)})
}

// doubtKernel reports a host that may not have been rebooted into a kernel that will do.
func (r *run) doubtKernel(h *host, oldest string) {
	tooOld := func(p index.Package) bool { return facts.Below(p.EVR().Version+"-"+p.EVR().Release, oldest) }
	if h.Capture != nil && h.Capture.Kernel == "" && slices.ContainsFunc(h.sim.Installed().Named("kernel"), tooOld) {
		r.doubt("running kernel", h, "The playbook stops on a kernel below "+oldest+". One is installed, and the capture does not show which one runs.",
			"Capture the host with `updrift collect`.")
	}
}

// updateRepos is the role openshift_repos. See yumrepos for the files that it writes.
func updateRepos(on pattern) play {
	return play{On: on, Tasks: []task{
		{Name: "Ensure libselinux-python is installed", When: notAtomic, Do: present("libselinux-python")},
		{Name: "Create any additional repos that are defined", When: notAtomic, Do: verifyAddedRepos},
		{Name: "Create any additional repos that are defined", When: both(known, notAtomic), Do: noteAddedRepos},
		{Name: "Enable the EPEL repo for installing Ansible", Since: epelInstalled, Do: installEPEL,
			When: func(_ *run, h *host) bool { return h.repos.EPEL != "" && !h.Atomic }},
	}}
}

// healthChecks has one effect on packages, and only before 3.10.
func healthChecks(on pattern) play {
	return play{On: on, Fatal: true, Tasks: []task{{Name: "Run health checks (upgrade)", Do: present("python-docker-py skopeo"),
		When: func(_ *run, h *host) bool {
			return h.imageCheck && !h.Atomic && (h.Roles.Has(facts.Node) || h.Containerized && h.Roles.Has(facts.Master|facts.Etcd))
		}}}}
}

// etcdSteps climbs through each version above the one installed at the outset.
func etcdSteps(on pattern, steps ...string) []play {
	plays := []play{{On: on, Tasks: []task{{Name: "Record RPM based etcd version", Do: func(_ *run, h *host, _ string) {
		installed, _ := h.installed("etcd")
		h.etcdFrom = installed.Version
	}}}}}
	for _, step := range steps {
		due := func(_ *run, h *host) bool { return h.etcdUpgrade && h.etcdFrom != "" && facts.Below(h.etcdFrom, step) }
		plays = append(plays, play{On: on, Batches: oneAtATime, Tasks: []task{
			{Name: "Update etcd RPM to etcd-" + step + "*", Do: latest("etcd-" + step + "*"),
				When: both(due, func(_ *run, h *host) bool { return !h.Containerized && h.rhel() != "" })},
			// The container's version is in no capture, so the RPM's stands for it.
			{Name: "Upgrade etcd for etcdctl when not atomic", Do: latest("etcd"), When: both(due, both(containerized, notAtomic))},
		}})
	}
	return plays
}

func etcdBefore310(installed condition) []play {
	return append([]play{{On: etcdHosts, Tasks: []task{{Name: "Install etcd for etcdctl", When: installed,
		Do: func(r *run, h *host, task string) { r.do(h, task, tasks.Present(h.etcdSpec)) }}}}},
		etcdSteps(etcdHosts, "2.1", "2.2", "2.3", "3.0", "3.1", "3.2")...)
}

// gateOnMasters ends the run if any master has dropped out, or was never in it.
var gateOnMasters = play{Then: func(r *run) {
	for _, h := range r.where(masters) {
		if !h.InLimit {
			r.fail(h, sanity.Objection{Task: "Gate on master update", Code: "limit_without_master", Subject: "--limit masters",
				Reason: "--limit leaves out a master, and the playbook wants all of them upgraded", Advice: "Add every master to --limit."})
		}
	}
	r.ended = slices.ContainsFunc(r.where(masters), (*host).failed)
}}

func installClients(when condition) play {
	return play{On: masters, Tasks: []task{
		{Name: "Install clients", When: when, Do: present("{S}-clients{V}")},
		{Name: "Install bash completion for oc tools", When: when, Do: present("bash-completion")},
	}}
}

// moved ends the tasks that bring a host to the new version.
var moved = task{Do: func(r *run, h *host, _ string) {
	h.upgraded = true
	switch {
	case r.Target <= facts.R39 && h.Containerized:
		h.image = h.Version.Value
	case h.Atomic:
		h.image = pins.Bare(h.Tag.Value)
	}
}}

func finishMasters(r *run) { r.mastersDone = true }

// upgradeWorkers is upgrade_nodes.yml of 3.9 and later.
func upgradeWorkers(download, install []task) []play {
	return []play{
		{On: selectedWorkers, Tasks: download},
		{On: selectedWorkers, Batches: nodeBatches, Tasks: install},
		{On: selectedWorkers, Tasks: excludersOn},
	}
}

// The start of the role openshift_node's upgrade_pre.yml and upgrade.yml, from 3.9 on.
var (
	downloadRuntimes = []task{
		{Do: noteCandidates},
		{Name: "download docker upgrade rpm", When: dockerDue, Do: command("install -y --downloadonly docker-{docker}")},
		{Name: "Stage cri-o updates", When: usesCRIO, Since: crioUpdated, Do: command("install -y --downloadonly cri-o cri-tools")},
	}
	installRuntimes = []task{
		{Name: "install docker upgrade rpm", When: dockerDue, Do: command("install -y docker-{docker}")},
		{Name: "Ensure cri-o is updated", When: usesCRIO, Since: crioUpdated, Do: latest("cri-o cri-tools")},
	}
)
