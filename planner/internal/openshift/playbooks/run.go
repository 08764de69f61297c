package playbooks

import (
	"context"
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/pins"
	"github.com/updrift/updrift/planner/internal/openshift/sanity"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
)

// run is one replay of the playbook.
type run struct {
	*Table
	ctx   context.Context // of the one call of Run that this lasts for
	hosts []*host
	first *host

	// aim and oldest are openshift_upgrade_target and openshift_upgrade_min.
	aim, oldest facts.Release
	// saved holds the 3.9 versions while the masters pass through 3.8.
	saved       *pins.Versions
	mastersDone bool
	ended       bool
	// survey is set for a run that notes each objection, and goes on.
	survey bool
	// guessed is set if openshift_version rests on a version that no input shows.
	guessed bool

	aborts   []*Abort
	findings []plan.Finding
	// candidates are the builds that the package pin could take, oldest first.
	candidates []string

	// These remember answers, so that like hosts cost next to nothing.
	validTag, validDocker string
	validKernel           [2]string
	ops                   map[expansion]replay.Op
	answers               map[asked][]answer
	scripts               map[script]replay.Op
}

// host is a member together with the facts that the run has set on it.
type host struct {
	*member
	pins.Versions
	sim *replay.Host

	// from is the OpenShift version at the start, and image the one that a
	// containerized host has been moved to.
	from, image string
	fromExact   bool
	docker      pins.Setting
	dockerDue   bool
	etcdFrom    string

	excludersInstalled bool
	unprotected        bool
	upgraded, done     bool
	aborted            bool
	// reposLacking is set if the playbook enables repositories that the replay lacks.
	reposNoted, reposLacking bool
}

func (h *host) failed() bool { return h.aborted || h.sim.Failed() }

func (t *Table) newRun(ctx context.Context, sims replay.Hosts) *run {
	r := &run{Table: t, ctx: ctx, aim: t.Target, oldest: t.path.oldest,
		ops: map[expansion]replay.Op{}, answers: map[asked][]answer{}, scripts: map[script]replay.Op{}}
	for _, m := range t.members {
		h := &host{member: m, Versions: m.inventoried, docker: m.dockerVersion, sim: sims[m.Name]}
		if h.sim == nil {
			h.sim = replay.NewHost(m.Name, nil)
		}
		h.from, h.fromExact = r.start(h)
		r.requireInputs(h)
		r.hosts = append(r.hosts, h)
		if m.first {
			r.first = h
		}
	}
	return r
}

// playAll follows Ansible: a failure drops its host alone, unless the play is
// fatal or loses a whole batch.
func (r *run) playAll(plays []play) {
	for _, p := range plays {
		if p.If != nil && !p.If(r) {
			continue
		}
		if p.On != nil {
			r.play(p)
		}
		if p.Then != nil && !r.ended {
			p.Then(r)
		}
		// Every later phase reads facts of the first master, and fails without them.
		if r.ended = r.ended || r.first.failed(); r.ended {
			return
		}
	}
}

func (r *run) play(p play) {
	var hosts []*host
	for _, h := range r.hosts {
		// The first master stands for localhost, and so reports a --limit that leaves it out.
		if p.On(h.member) && (h.InLimit || h.first && p.Offline) {
			hosts = append(hosts, h)
		}
	}
	b := batching{tolerated: noLimit}
	if p.Batches != nil {
		b = p.Batches(r)
	}
	if p.Fatal {
		b.tolerated = 0
	}
	tasks := slices.DeleteFunc(slices.Clone(p.Tasks), func(t task) bool {
		return !t.Since.Include(r.Installer) || t.Before != nil && t.Before.Include(r.Installer)
	})
	for _, batch := range b.split(hosts) {
		if r.playBatch(tasks, batch, b.tolerated); r.ended {
			return
		}
	}
}

// playBatch counts only new failures, but against the whole batch, as Ansible
// does: a host that failed in an earlier play does not end this one.
func (r *run) playBatch(tasks []task, batch []*host, tolerated float64) {
	lost := 0
	for _, t := range tasks {
		for _, h := range batch {
			if h.failed() || t.When != nil && !t.When(r, h) {
				continue
			}
			if t.Do(r, h, t.Name); h.failed() {
				if r.mastersDone {
					h.sim.PastNoReturn = "By then the masters are upgraded."
				}
				lost++
			}
		}
		if lost == len(batch) || float64(100*lost) > tolerated*float64(len(batch)) {
			r.ended = true
			return
		}
	}
}

// do runs a package task, whose failure stops the host.
func (r *run) do(h *host, task string, op replay.Op) {
	reply := h.sim.Try(r.ctx, replay.Named(task), op)
	if reply.Failed && h.reposLacking {
		r.doubt(task, h, fmt.Sprintf("Unless a repository that the playbook enables can cure it, the step %q fails.", task), "")
		h.aborted = true
		h.sim.Halt()
		return
	}
	h.sim.Stop(reply)
}

// fail stops a host at a check. Wanted are the specs that the check missed.
func (r *run) fail(h *host, o sanity.Objection, wanted ...string) {
	if r.survey {
		r.blame(o, h.Name)
		return
	}
	h.aborted = true
	if len(wanted) > 0 && h.reposLacking {
		// What the check misses may be in the very repository that is lacking.
		r.doubt(o.Task, h, "Unless a repository that the playbook enables has it, the run stops: "+o.Reason+".", "")
		h.sim.Halt()
		return
	}
	r.blame(o, h.Name)
	h.sim.Abort(replay.Named(o.Task), o.Reason, wanted...)
}

// blame records an objection against a host, which need not be the one that stops.
func (r *run) blame(o sanity.Objection, name string) {
	i := slices.IndexFunc(r.aborts, func(a *Abort) bool { return a.Task == o.Task && a.Reason == o.Reason })
	if i < 0 {
		i = len(r.aborts)
		r.aborts = append(r.aborts, &Abort{Objection: o, Late: r.mastersDone})
	}
	r.aborts[i].Hosts = append(r.aborts[i].Hosts, name)
}

func (r *run) failAll(h *host, objections []sanity.Objection) {
	for _, o := range objections {
		r.fail(h, o)
	}
}

// where returns the hosts that match, whether or not a play would reach them.
func (r *run) where(p pattern) []*host {
	return slices.DeleteFunc(slices.Clone(r.hosts), func(h *host) bool { return !p(h.member) })
}

// doubt records something on which the plan rests and which is not known.
func (r *run) doubt(subject string, h *host, message, advice string) *plan.Finding {
	i := slices.IndexFunc(r.findings, func(f plan.Finding) bool { return f.Subject == subject && f.Message == message })
	if i < 0 {
		i = len(r.findings)
		r.findings = append(r.findings, plan.NewFinding(plan.InputIncomplete, subject, nil, message))
	}
	f := &r.findings[i]
	f.Hosts, f.Advice = append(f.Hosts, h.Name), advice
	return f
}
