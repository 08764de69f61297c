package openshift

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
)

// verifyCluster is pre/verify_cluster.yml, or 3.7's verify_inventory_vars.yml.
var verifyCluster = play{On: firstMaster, Offline: true, Tasks: []task{
	{Name: "Verify that openshift_pkg_version is not below the target", Do: func(r *run, h *host, task string) {
		r.mustReachTarget(h, task, h.pkg, pinSyntax{pkgVar, "pkg", "-", "pkg_no_dash"})
	}},
	{Name: "Verify that openshift_image_tag is not below the target", Do: func(r *run, h *host, task string) {
		r.mustReachTarget(h, task, h.tag, pinSyntax{tagVar, "tag", "v", "tag_no_v"})
	}},
	{Name: "Verify that openshift_release is the target", Do: verifyRelease},
}}

// pinSyntax says how a variable leads up to its version.
type pinSyntax struct{ name, code, mark, unmarked string }

func (r *run) mustReachTarget(h *host, task string, s setting, pin pinSyntax) {
	if !s.set || s.value == "" && r.Target != facts.R37 {
		return
	}
	o := objection{task: task, subject: pin.name, source: s.source(),
		advice: fmt.Sprintf("Write %s=%s%s.Z, for a build Z of %[3]s.", pin.name, pin.mark, r.Target)}
	_, version, marked := strings.Cut(s.value, pin.mark)
	switch {
	case s.notString:
		o = notString(task, pin.name, pin.code, s)
	case !marked:
		o.code, o.reason = pin.unmarked, fmt.Sprintf("%s has no %s, so the comparison with the target crashes", s.explain(pin.name), quote(pin.mark))
	case version == "":
		o.code, o.reason = pin.code+"_empty_version", s.explain(pin.name)+" names no version"
	case below(version, r.aim.String()):
		o.code, o.reason = pin.code+"_below_target", fmt.Sprintf("%s is below %s", s.explain(pin.name), r.aim)
	default:
		return
	}
	r.fail(h, o)
}

func verifyRelease(r *run, h *host, task string) {
	if h.release.set && compareLoose(h.release.value, r.aim.String()) != 0 {
		advice := fmt.Sprintf("Set it to %s. To pin a build, use %s and %s.", quote(r.Target.String()), pkgVar, tagVar)
		if h.release.extra {
			advice = "Do not pass " + releaseVar + " with -e."
		}
		r.fail(h, objection{task: task, code: "release_not_target", subject: releaseVar, source: h.release.source(), advice: advice,
			reason: fmt.Sprintf("%s is %s, not %s", releaseVar, h.release.value, r.aim)})
	}
}

// verifyMasters is the gate before the nodes.
var verifyMasters = play{On: masters, Tasks: []task{{Name: "Verify masters are already upgraded", Do: func(r *run, h *host, task string) {
	version, exact := r.current(h)
	if exact && !r.passesGate(version, h.version.value) {
		r.fail(h, objection{task: task, code: "masters_not_upgraded", subject: versionVar, source: h.version.source(),
			reason: fmt.Sprintf("the master is on %s, but the nodes are to get %s", version, h.version.value),
			advice: "Bring the masters to " + h.version.value + " first, or make the pins name the masters' version."})
	}
}}}}

// passesGate reads the wanted version as the playbook does: as a regular expression.
func (r *run) passesGate(installed, wanted string) bool {
	if r.Target == facts.R37 {
		return installed == wanted
	}
	ok, _ := regexp.MatchString("^(?:"+wanted+")", installed)
	return ok
}

// verifyTargets is pre/verify_upgrade_targets.yml.
func verifyTargets(on pattern) play {
	return play{On: on, Tasks: []task{
		{Name: "Fail when OpenShift is not installed", When: both(known, onRPMs), Do: verifyInstalled},
		{Name: "Fail when unable to determine available OpenShift RPM version", When: both(known, queriesRPMs), Do: verifyAvailable},
		{Name: "Fail when openshift version does not meet minimum requirement for Origin upgrade", Do: verifyOldest},
	}}
}

func queriesRPMs(r *run, h *host) bool {
	return !h.Atomic && (r.Target == facts.R311 || !h.Containerized)
}

func verifyInstalled(r *run, h *host, task string) {
	if version, _ := r.current(h); version == "" {
		r.fail(h, objection{task: task, code: "not_installed", subject: r.service, reason: r.service + " is not installed",
			advice: "Check openshift_deployment_type, and that the host belongs in this inventory. If it runs OpenShift in containers, set containerized=true."})
	}
}

// verifyAvailable never looks the package pin up.
func verifyAvailable(r *run, h *host, task string) {
	wanted, spec := h.version, r.service
	switch r.Target {
	case facts.R37:
		wanted = setting{}
	case facts.R39:
		wanted = h.release
	}
	if wanted.set {
		spec += "-" + wanted.value + "*"
	}
	newest, ok := r.newest(h, spec)
	if !ok {
		o := r.unavailable(h, task, "version_unavailable", r.service, wanted.value)
		o.source = wanted.source()
		if r.Playbook == facts.Nodes && wanted.given == nil && facts.ReleaseOf(wanted.value) < r.Target && wanted.set {
			o.reason = "openshift_version is taken from the first master, and " + o.reason
			o.advice = "Upgrade the control plane to " + r.Target.String() + " first."
		}
		r.fail(h, o, spec)
		return
	}
	if h.pkg.value == "" {
		h.pkg.assign("-"+newest.Version+"-"+newest.Release, nil)
	}
	if facts.ReleaseOf(h.pkg.value) != r.aim {
		r.mustReachTarget(h, "Verify OpenShift RPMs are available for upgrade", h.pkg, pinSyntax{pkgVar, "pkg", "-", "pkg_no_dash"})
	}
}

func verifyOldest(r *run, h *host, task string) {
	if version, exact := r.current(h); r.Deployment == facts.Origin && exact && below(version, r.oldest.String()) {
		r.fail(h, objection{task: task, code: "installed_too_old", subject: r.service, advice: route(facts.ReleaseOf(version), r.Target),
			reason: fmt.Sprintf("%s is installed, and this upgrade starts from %s", version, r.oldest)})
	}
}

// sanityPlay is init/sanity_checks.yml: the first master stops for a fault in
// the variables of any host that it checks.
func sanityPlay(checked pattern) play {
	return play{On: firstMaster, Offline: true, Tasks: []task{
		{Name: sanityTask, Do: func(r *run, first *host, _ string) {
			r.judge(first, checked, func(h *host) []objection { return append(r.formatObjections(h), h.sanity...) })
		}},
		{Name: nodeGroupTask, Since: nodeGroupsChecked, Do: func(r *run, first *host, _ string) {
			r.judge(first, allNodes.or(firstMaster), func(h *host) []objection { return h.nodeGroup })
		}},
		{Name: "Validate openshift_master_ca_certificate when defined", Do: func(r *run, h *host, _ string) { r.failAll(h, r.masterCA) }},
	}}
}

func (r *run) judge(first *host, checked pattern, objections func(*host) []objection) {
	var distinct []objection
	for _, h := range r.where(checked) {
		for _, o := range objections(h) {
			r.blame(o, h.Name)
			if !slices.ContainsFunc(distinct, func(d objection) bool { return d.reason == o.reason }) {
				distinct = append(distinct, o)
			}
		}
	}
	r.failAll(first, distinct)
}

var (
	enterpriseTag = regexp.MustCompile(`^v\d+\.\d+(\.\d+)*(-\d+(\.\d+)*)?$`)
	originTag     = regexp.MustCompile(`^v?\d+\.\d+`)
	originTag37   = regexp.MustCompile(`^v?\d+\.\d+(\.\d+(-[\w.-]*)?)?$`)
)

// formatObjections judges the version variables as they stand at this moment.
func (r *run) formatObjections(h *host) []objection {
	found := r.tagObjections(h, sanityTask)
	if h.pkg.value != "" && h.pkg.value[0] != '-' {
		found = append(found, objection{task: sanityTask, code: "pkg_format", subject: pkgVar, source: h.pkg.source(),
			reason: h.pkg.explain(pkgVar) + " does not start with a dash", advice: "Write " + pkgVar + "=-" + strings.TrimPrefix(h.pkg.value, "v") + "."})
	}
	if strings.Count(h.release.value, ".") > 2 {
		found = append(found, objection{task: sanityTask, code: "release_format", subject: releaseVar, source: h.release.source(),
			reason: h.release.explain(releaseVar) + " has more than three numbers", advice: "Set it to " + quote(r.Target.String()) + "."})
	}
	return found
}

func (r *run) tagObjections(h *host, task string) []objection {
	form := enterpriseTag
	if r.Deployment == facts.Origin {
		form = originTag
		if r.Target == facts.R37 {
			form = originTag37
		}
	}
	if tag := h.tag.value; tag == "" || tag == "latest" || tag == r.validTag || form.MatchString(tag) {
		r.validTag = tag
		return nil
	}
	return []objection{{task: task, code: "tag_format", subject: tagVar, source: h.tag.source(),
		reason: fmt.Sprintf("%s is not a tag that %s accepts", h.tag.explain(tagVar), r.Deployment),
		advice: fmt.Sprintf("Write %s=v%s.Z, for a build Z of %[2]s.", tagVar, r.Target)}}
}
