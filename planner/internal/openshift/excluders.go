package openshift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/tasks"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// excluder is a package whose script adds words to yum.conf's exclude= line.
// Its value is what follows the product in the package's name.
type excluder string

const (
	dockerExcluder excluder = "-docker-excluder"
	mainExcluder   excluder = "-excluder"
)

// excludedWords returns what a build's script writes, or nil if it is no excluder.
func excludedWords(n index.NEVRA) []string {
	release := facts.ReleaseOf(n.Version)
	for _, service := range []string{facts.Enterprise.Service(), facts.Origin.Service()} {
		switch n.Name {
		case service + string(dockerExcluder):
			return dockerWords(release)
		case service + string(mainExcluder):
			return strings.Fields(strings.ReplaceAll(mainWords(release), "{S}", service))
		}
	}
	return nil
}

func dockerWords(release facts.Release) []string {
	words := []string{"docker*1.13*", "docker*1.14*", "docker*1.15*", "docker*1.16*", "docker*1.17*", "docker*1.18*", "docker*1.19*", "docker*1.20*"}
	if release > facts.R37 {
		return words[1:]
	}
	return words
}

func mainWords(release facts.Release) string {
	const always = "{S} {S}-clients {S}-clients-redistributable {S}-master {S}-node {S}-pod {S}-recycle {S}-tests "
	switch {
	case release <= facts.R37:
		return always + "{S}-sdn-ovs {S}-dockerregistry tuned-profiles-{S}-node"
	case release <= facts.R310:
		return always + "{S}-sdn-ovs"
	}
	return always + "{S}-hyperkube"
}

// yumConf is the file that the excluders edit.
const yumConf = "/etc/yum.conf"

// Scriptlets is what the excluders' packages do to yum.conf: the old script's
// words go, and the new script is switched on. It suits replay.Options.
func Scriptlets(c txn.Change) (remove, add []string) {
	if !c.From.IsZero() {
		remove = excludedWords(c.From.NEVRA())
	}
	if !c.To.IsZero() {
		add = excludedWords(c.To.NEVRA())
	}
	return remove, add
}

// excludersOff brings the excluders to the pin, and leaves only docker's active.
func excludersOff(on pattern) play {
	return play{On: on, Tasks: slices.Concat([]task{
		{Name: "Fail when excluder package is not found", When: both(known, dockerExcluder.managed), Do: dockerExcluder.verify},
		{Name: "Fail when excluder package is not found", When: both(known, mainExcluder.managed), Do: mainExcluder.verify},
		{Name: "disable docker excluder", When: dockerExcluder.managed, Do: dockerExcluder.turn(false)},
		{Name: "disable openshift excluder", When: mainExcluder.managed, Do: mainExcluder.turn(false)},
	}, installExcluders(tasks.Latest), []task{
		{Name: "Enable docker excluder", When: dockerExcluder.managed, Do: dockerExcluder.turn(true)},
		{Name: "disable openshift excluder", When: mainExcluder.managed, Do: mainExcluder.turn(false)},
	})}
}

// excludersOn is the last thing that a host's upgrade does.
var excludersOn = slices.Concat(installExcluders(tasks.Present), []task{
	{Name: "Enable docker excluder", When: dockerExcluder.managed, Do: dockerExcluder.turn(true)},
	{Name: "Enable openshift excluder", When: mainExcluder.managed, Do: mainExcluder.turn(true)},
	{Do: func(_ *run, h *host, _ string) { h.done = true }},
})

func installExcluders(state func(...string) replay.Op) []task {
	firstTime := func(_ *run, h *host) bool { return !h.excludersInstalled }
	return []task{
		{Name: "Install docker excluder - yum", When: both(firstTime, dockerExcluder.managed), Do: dockerExcluder.install(state)},
		{Name: "Install openshift excluder - yum", When: both(firstTime, mainExcluder.managed), Do: mainExcluder.install(state)},
		{Do: func(_ *run, h *host, _ string) { h.excludersInstalled = true }},
	}
}

// managed is false for an excluder that the inventory gates off. The playbook
// then leaves it as it is, even if it is active.
func (e excluder) managed(_ *run, h *host) bool {
	return !h.Atomic && (e == mainExcluder && h.mainExcluderOn || e == dockerExcluder && h.dockerExcluderOn)
}

func (e excluder) verify(r *run, h *host, task string) {
	name := r.service + string(e)
	spec := name + "-" + r.aim.String() + "*"
	if r.Target == facts.R37 {
		spec = name
	}
	newest, ok := r.newest(h, spec)
	switch {
	case !ok:
		o := r.unavailable(h, task, "excluder_unavailable", name, r.aim.String())
		o.advice = "Enable the " + r.aim.String() + " repository. The excluder is only the first package that the playbook asks for."
		r.fail(h, o, spec)
	case facts.ReleaseOf(newest.Version) > r.aim:
		r.fail(h, objection{task: "Check the available " + name + " version is at most of the upgrade target version",
			code: "excluder_too_new", subject: name, advice: "Disable the repositories of later releases.",
			reason: fmt.Sprintf("the newest %s is %s, of a later release than %s", name, newest.Version, r.aim)})
	}
}

// install always appends a star, so the pin -3.10.14 takes 3.10.149.
func (e excluder) install(state func(...string) replay.Op) action {
	return func(r *run, h *host, task string) {
		if h.pkg.notString {
			r.fail(h, notString(task, pkgVar, "pkg", h.pkg))
			return
		}
		pin := h.pkg.value
		if strings.HasPrefix(pin, "v") {
			pin = bare(pin)
		}
		if pin != "" && pin[0] != '-' {
			pin = "-" + pin
		}
		r.do(h, task, state(r.service+string(e)+pin+"*"))
	}
}

// script is one call of an excluder's script.
type script struct {
	build index.NEVRA
	on    bool
}

func (e excluder) turn(on bool) action {
	return func(r *run, h *host, task string) {
		build, ok := h.installed(r.service + string(e))
		if !ok {
			return
		}
		op, ok := r.scripts[script{build, on}]
		if !ok {
			if op = tasks.Unexclude(excludedWords(build)...); on {
				op = tasks.Exclude(excludedWords(build)...)
			}
			r.scripts[script{build, on}] = op
		}
		r.do(h, task, op)
		if e == mainExcluder {
			h.unprotected = !on
		}
	}
}
