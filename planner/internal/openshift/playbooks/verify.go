package playbooks

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/pins"
	"github.com/updrift/updrift/planner/internal/openshift/sanity"
)

// verifyCluster is pre/verify_cluster.yml, or 3.7's verify_inventory_vars.yml.
var verifyCluster = play{On: firstMaster, Offline: true, Tasks: []task{
	{Name: "Verify that openshift_pkg_version is not below the target", Do: func(r *run, h *host, task string) {
		r.mustReachTarget(h, task, h.Pkg, pinSyntax{pins.PkgVar, "pkg", "-", "pkg_no_dash"})
	}},
	{Name: "Verify that openshift_image_tag is not below the target", Do: func(r *run, h *host, task string) {
		r.mustReachTarget(h, task, h.Tag, pinSyntax{pins.TagVar, "tag", "v", "tag_no_v"})
	}},
	{Name: "Verify that openshift_release is the target", Do: verifyRelease},
}}

// pinSyntax says how a variable leads up to its version.
type pinSyntax struct{ name, code, mark, unmarked string }

func (r *run) mustReachTarget(h *host, task string, s pins.Setting, pin pinSyntax) {
	if !s.Set || s.Value == "" && r.Target != facts.R37 {
		return
	}
	o := sanity.Objection{Task: task, Subject: pin.name, Source: s.Source(),
		Advice: fmt.Sprintf("Write %s=%s%s.Z, for a build Z of %[3]s.", pin.name, pin.mark, r.Target)}
	_, version, marked := strings.Cut(s.Value, pin.mark)
	switch {
	case s.NotString:
		o = notString(task, pin.name, pin.code, s)
	case !marked:
		o.Code, o.Reason = pin.unmarked, fmt.Sprintf("%s has no %s, so the comparison with the target crashes", s.Explain(pin.name), strconv.Quote(pin.mark))
	case version == "":
		o.Code, o.Reason = pin.code+"_empty_version", s.Explain(pin.name)+" names no version"
	case facts.Below(version, r.aim.String()):
		o.Code, o.Reason = pin.code+"_below_target", fmt.Sprintf("%s is below %s", s.Explain(pin.name), r.aim)
	default:
		return
	}
	r.fail(h, o)
}

func verifyRelease(r *run, h *host, task string) {
	if h.Release.Set && facts.CompareLoose(h.Release.Value, r.aim.String()) != 0 {
		advice := fmt.Sprintf("Set it to %s. To pin a build, use %s and %s.", strconv.Quote(r.Target.String()), pins.PkgVar, pins.TagVar)
		if h.Release.Extra {
			advice = "Do not pass " + pins.ReleaseVar + " with -e."
		}
		r.fail(h, sanity.Objection{Task: task, Code: "release_not_target", Subject: pins.ReleaseVar, Source: h.Release.Source(), Advice: advice,
			Reason: fmt.Sprintf("%s is %s, not %s", pins.ReleaseVar, h.Release.Value, r.aim)})
	}
}

// verifyMasters is the gate before the nodes.
var verifyMasters = play{On: masters, Tasks: []task{{Name: "Verify masters are already upgraded", Do: func(r *run, h *host, task string) {
	version, exact := r.current(h)
	if exact && !r.passesGate(version, h.Version.Value) {
		r.fail(h, sanity.Objection{Task: task, Code: "masters_not_upgraded", Subject: pins.VersionVar, Source: h.Version.Source(),
			Reason: fmt.Sprintf("the master is on %s, but the nodes are to get %s", version, h.Version.Value),
			Advice: "Bring the masters to " + h.Version.Value + " first, or make the pins name the masters' version."})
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
		r.fail(h, sanity.Objection{Task: task, Code: "not_installed", Subject: r.service, Reason: r.service + " is not installed",
			Advice: "Check openshift_deployment_type, and that the host belongs in this inventory. If it runs OpenShift in containers, set containerized=true."})
	}
}

// verifyAvailable never looks the package pin up.
func verifyAvailable(r *run, h *host, task string) {
	wanted, spec := h.Version, r.service
	switch r.Target {
	case facts.R37:
		wanted = pins.Setting{}
	case facts.R39:
		wanted = h.Release
	}
	if wanted.Set {
		spec += "-" + wanted.Value + "*"
	}
	newest, ok := r.newest(h, spec)
	if !ok {
		o := r.unavailableAs(h, task, wanted)
		if r.Playbook == facts.Nodes && wanted.Given == nil && facts.ReleaseOf(wanted.Value) < r.Target && wanted.Set {
			o.Reason = "openshift_version is taken from the first master, and " + o.Reason
			o.Advice = "Upgrade the control plane to " + r.Target.String() + " first."
		}
		r.fail(h, o, spec)
		return
	}
	if h.Pkg.Value == "" {
		h.Pkg.Assign("-"+newest.Version+"-"+newest.Release, nil)
	}
	if facts.ReleaseOf(h.Pkg.Value) != r.aim {
		r.mustReachTarget(h, "Verify OpenShift RPMs are available for upgrade", h.Pkg, pinSyntax{pins.PkgVar, "pkg", "-", "pkg_no_dash"})
	}
}

func verifyOldest(r *run, h *host, task string) {
	if version, exact := r.current(h); r.Deployment == facts.Origin && exact && facts.Below(version, r.oldest.String()) {
		r.fail(h, sanity.Objection{Task: task, Code: "installed_too_old", Subject: r.service, Advice: Route(facts.ReleaseOf(version), r.Target),
			Reason: fmt.Sprintf("%s is installed, and this upgrade starts from %s", version, r.oldest)})
	}
}

// sanityPlay is init/sanity_checks.yml: the first master stops for a fault in
// the variables of any host that it checks.
func sanityPlay(checked pattern) play {
	return play{On: firstMaster, Offline: true, Tasks: []task{
		{Name: sanity.PluginTask, Do: func(r *run, first *host, _ string) {
			r.judge(first, checked, func(h *host) []sanity.Objection { return append(r.formatObjections(h), h.checked.Plugin...) })
		}},
		{Name: sanity.NodeGroupTask, Since: nodeGroupsChecked, Do: func(r *run, first *host, _ string) {
			r.judge(first, allNodes.or(firstMaster), func(h *host) []sanity.Objection { return h.checked.NodeGroup })
		}},
		{Name: "Validate openshift_master_ca_certificate when defined", Do: func(r *run, h *host, _ string) { r.failAll(h, r.checked.MasterCA) }},
	}}
}

func (r *run) judge(first *host, checked pattern, objections func(*host) []sanity.Objection) {
	var distinct []sanity.Objection
	for _, h := range r.where(checked) {
		for _, o := range objections(h) {
			r.blame(o, h.Name)
			if !slices.ContainsFunc(distinct, func(d sanity.Objection) bool { return d.Reason == o.Reason }) {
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
func (r *run) formatObjections(h *host) []sanity.Objection {
	found := r.tagObjections(h, sanity.PluginTask)
	if h.Pkg.Value != "" && h.Pkg.Value[0] != '-' {
		found = append(found, sanity.Objection{Task: sanity.PluginTask, Code: "pkg_format", Subject: pins.PkgVar, Source: h.Pkg.Source(),
			Reason: h.Pkg.Explain(pins.PkgVar) + " does not start with a dash", Advice: "Write " + pins.PkgVar + "=-" + strings.TrimPrefix(h.Pkg.Value, "v") + "."})
	}
	if strings.Count(h.Release.Value, ".") > 2 {
		found = append(found, sanity.Objection{Task: sanity.PluginTask, Code: "release_format", Subject: pins.ReleaseVar, Source: h.Release.Source(),
			Reason: h.Release.Explain(pins.ReleaseVar) + " has more than three numbers", Advice: "Set it to " + strconv.Quote(r.Target.String()) + "."})
	}
	return found
}

func (r *run) tagObjections(h *host, task string) []sanity.Objection {
	form := enterpriseTag
	if r.Deployment == facts.Origin {
		form = originTag
		if r.Target == facts.R37 {
			form = originTag37
		}
	}
	if tag := h.Tag.Value; tag == "" || tag == "latest" || tag == r.validTag || form.MatchString(tag) {
		r.validTag = tag
		return nil
	}
	return []sanity.Objection{{Task: task, Code: "tag_format", Subject: pins.TagVar, Source: h.Tag.Source(),
		Reason: fmt.Sprintf("%s is not a tag that %s accepts", h.Tag.Explain(pins.TagVar), r.Deployment),
		Advice: fmt.Sprintf("Write %s=v%s.Z, for a build Z of %[2]s.", pins.TagVar, r.Target)}}
}

// Route names the upgrades that lead from one release to another.
func Route(from, to facts.Release) string {
	stops := []string{from.String()}
	if from < facts.R36 {
		stops = append(stops, "each release up to 3.6")
	}
	for _, release := range []facts.Release{facts.R37, facts.R39, facts.R310, facts.R311} {
		if from < release && release <= to {
			stops = append(stops, release.String())
		}
	}
	return "Upgrade in steps: " + strings.Join(stops, ", then ") + "."
}
