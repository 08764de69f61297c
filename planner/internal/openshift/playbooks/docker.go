package playbooks

import (
	"fmt"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/sanity"
	"github.com/updrift/updrift/planner/internal/tasks"
)

// verifyDocker is docker_upgrade_check.yml. It compares the version field
// alone, so a newer build of the same version is no reason to update.
func verifyDocker(on pattern) play {
	return play{On: on, Tasks: []task{
		{Name: "Required docker version not available (non-atomic)", Do: chooseDocker,
			When: func(_ *run, h *host) bool { return !h.Atomic && h.dockerUpgrade }},
		{Name: "Required docker version is unavailable (atomic)", Do: verifyAtomicDocker,
			When: func(r *run, h *host) bool { return h.Atomic && (h.dockerUpgrade || r.Target == facts.R37) }},
	}}
}

func dockerDue(_ *run, h *host) bool { return h.dockerDue }

func chooseDocker(r *run, h *host, task string) {
	installed, ok := h.installed("docker")
	if !ok {
		return
	}
	if !h.docker.Set && r.assumedWithoutDocker(h) {
		r.doubt("docker", h, "No repository given has docker. The playbook stops unless the hosts have one that does.",
			"Add the repository that has docker to the snapshot, or set docker_upgrade=false.")
		return
	}
	if !h.docker.Set {
		newest, ok := last(r.visible(h, "docker"))
		if !ok || newest.Version != r.validDocker && facts.Below(newest.Version, r.path.docker) {
			r.fail(h, r.dockerUnavailable(h, task, newest.Version), "docker")
			return
		}
		r.validDocker = newest.Version
		h.docker.Assign(newest.Version, nil)
	}
	h.dockerDue = facts.Below(installed.Version, h.docker.Value)
}

// assumedWithoutDocker tells a snapshot of OpenShift's repository alone, which
// says nothing of the other repositories that a stand-in host really has.
func (r *run) assumedWithoutDocker(h *host) bool {
	if h.Capture != nil {
		return false
	}
	_, found := r.newest(h, "docker")
	return !found
}

func (r *run) dockerUnavailable(h *host, task, visible string) sanity.Objection {
	o := sanity.Objection{Task: task, Code: "docker_unavailable", Subject: "docker",
		Reason: fmt.Sprintf("the newest docker that yum sees is %s, and %s is required", visible, r.path.docker),
		Advice: "Enable a repository that has docker " + r.path.docker + ", or set docker_upgrade=false."}
	if visible == "" {
		o.Reason = "yum sees no docker at all, and " + r.path.docker + " is required"
	}
	if hidden, ok := r.newest(h, "docker"); ok && !facts.Below(hidden.Version, r.path.docker) {
		o.Reason += "; the exclude line of yum.conf, with the docker excluder active, hides " + hidden.Version
		o.Advice = "Set docker_version to the installed version, or docker_upgrade=false."
	}
	return o
}

func verifyAtomicDocker(r *run, h *host, task string) {
	if installed, ok := h.installed("docker"); ok && facts.Below(installed.Version, r.path.docker) {
		r.fail(h, sanity.Objection{Task: task, Code: "docker_unavailable", Subject: "docker", Advice: "Upgrade the Atomic Host's tree first.",
			Reason: fmt.Sprintf("the Atomic Host has docker %s, and %s is required", installed.Version, r.path.docker)})
	}
}

// dockerRole is 3.7's role docker, which installs the wanted version whether
// or not the check flagged the host.
func dockerRole(r *run, h *host, task string) {
	if !h.docker.Set {
		r.do(h, task, tasks.Present("docker"))
		return
	}
	if installed, ok := h.installed("docker"); ok && facts.Below(h.docker.Value, installed.Version) {
		r.fail(h, sanity.Objection{Task: "Fail if Docker version requested but downgrade is required", Code: "docker_downgrade", Subject: "docker",
			Reason: fmt.Sprintf("docker %s is installed, and the playbook wants %s", installed.Version, h.docker.Value),
			Advice: "Set docker_version=" + installed.Version + ".", Source: h.docker.Source()})
		return
	}
	r.do(h, task, tasks.Present("docker-"+h.docker.Value))
}
