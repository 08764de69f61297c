package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/shell"
	"github.com/updrift/updrift/planner/internal/tasks"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// Written is a step as the user wrote it.
type Written struct {
	Name   string // optional
	Source *plan.Source
	// Program is the manager that the line's first words are for, if they name none.
	Program pkgconf.Manager
	Line    string
	// RepoFile is set where Line is the text of that .repo file, and no command.
	RepoFile string
}

// Reading is all by which hosts can read a step differently.
type Reading struct {
	// Manager is nil for a host of which nothing is known.
	Manager txn.Manager
	Host    shell.Host
	// Repos is set for a step that adds repositories.
	Repos RepoFiles
	// Line is the step's line with the host's variables put in. Secret says that
	// one of them must not be printed, and Unknown why one has no value.
	Line, Unknown string
	Secret        bool
}

// Add adds a step for some hosts. Where only some can run it as written, the
// others are unknown from there on. It is an error if none can.
func (r *Recipe) Add(w Written, hosts []string, reading func(host string) Reading) error {
	number := 1
	if len(r.Steps) > 0 {
		number += r.Steps[len(r.Steps)-1].Number
	}
	places := map[Reading]int{}
	var refusal error
	usable := false
	for _, host := range hosts {
		read := reading(host)
		if _, seen := places[read]; !seen {
			step, err := w.read(number, read)
			if _, gap := errors.AsType[unknown](err); err != nil && !gap {
				refusal = cmp.Or(refusal, err)
			} else if read.Manager != nil {
				usable = true
			}
			if err != nil {
				step = Step{Number: number, Tasks: []replay.Task{w.task(number, 0, "step "+strconv.Itoa(number))}, Op: tasks.NotModelled(err.Error())}
			}
			places[read], r.Steps = len(r.Steps), append(r.Steps, step)
		}
		r.Steps[places[read]].Hosts = append(r.Steps[places[read]].Hosts, host)
	}
	if len(hosts) == 0 {
		r.Steps = append(r.Steps, Step{Number: number})
	}
	if usable {
		return nil
	}
	return refusal
}

// unknown is a step that is well written, and cannot be planned on a host.
type unknown struct{ error }

func (w Written) read(number int, r Reading) (Step, error) {
	if r.Unknown != "" {
		return Step{}, unknown{errors.New("a variable of the step has no value: " + r.Unknown)}
	}
	if w.RepoFile != "" {
		return w.readRepoFile(number, r)
	}
	step, err := w.parse(number, r)
	if errors.Is(err, shell.ErrNotCaptured) {
		return step, unknown{err}
	}
	if r.Secret && (err != nil || step.shows(w.Line)) {
		return step, unknown{errors.New("the step uses a secret variable, which a plan would have to print; give a value that is no secret with -e")}
	}
	return step, err
}

func (w Written) parse(number int, r Reading) (step Step, err error) {
	step.Number = number
	if r.Line != w.Line {
		step.Template = w.Line
	}
	if step.Line, err = shell.ReadCommand(r.Line, r.Host); err != nil {
		return step, err
	}
	if len(step.Line.Commands()) == 0 {
		return step, errors.New("the command changes no package; give one such as install or update")
	}
	step.Tasks, step.Ops = make([]replay.Task, len(step.Line)), make([]replay.Op, len(step.Line))
	for i := range step.Line {
		call := &step.Line[i]
		if call.Args == nil {
			continue
		}
		if r.Manager == nil { // nothing is replayed, but on a new host that is modelled on this one
			step.Tasks[i] = w.task(number, i, "step "+strconv.Itoa(number))
			continue
		}
		manager := r.Manager.Dialect().Name
		if i == 0 {
			call.Program = cmp.Or(call.Program, w.Program)
		}
		if call.Program != "" && !r.Manager.Dialect().AnswersTo(call.Program) {
			return step, unknown{fmt.Errorf("the host's package manager is %s, and the step calls %s; write yum, which hosts with %[2]s take too", manager, call.Program)}
		}
		if url, err := repoURL(call.Args); err != nil {
			return step, err
		} else if url != "" && r.Repos != nil {
			// The URL may hold a secret, and is of no further use.
			call.Args, step.Tasks[i] = []string{"config-manager", "--add-repo"}, w.task(number, i, "add a repository")
			if step.Ops[i], err = addRepo(r.Repos, url); err != nil {
				return step, unknown{err}
			}
			continue
		}
		c, err := r.Manager.Parse(call.Args)
		if err != nil {
			return step, err
		}
		call.Args, call.Program = c.Args(), cmp.Or(call.Program, manager)
		step.Tasks[i] = w.task(number, i, string(manager)+" "+c.Title())
	}
	return step, nil
}

func (w Written) readRepoFile(number int, r Reading) (step Step, err error) {
	step = Step{Number: number, Tasks: []replay.Task{w.task(number, 0, "write "+w.RepoFile)}, Op: tasks.NotModelled("the host is not known")}
	if r.Repos != nil {
		if step.Op, err = r.Repos.Write(w.RepoFile, r.Line); err != nil {
			return step, unknown{err}
		}
	}
	return step, nil
}

func (w Written) task(number, call int, name string) replay.Task {
	return replay.Task{ID: fmt.Sprintf("%d.%d", number, call), Name: cmp.Or(w.Name, name), Source: w.Source, Own: true}
}

// shows reports whether a step has an argument that comes from a variable, and is not masked.
func (s Step) shows(template string) bool {
	return slices.ContainsFunc(slices.Concat(s.Commands()...), func(arg string) bool {
		return !strings.Contains(template, arg) && !strings.HasSuffix(arg, "=***")
	})
}
