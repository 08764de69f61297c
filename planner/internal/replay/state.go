package replay

import (
	"slices"
	"strings"
	"sync"

	"github.com/updrift/updrift/planner/internal/yum"
	"github.com/updrift/updrift/repo"
)

// State is what yum sees on a host. It never changes, but remembers the answers
// that yum gave on it, so it is for one goroutine.
type State struct {
	yum.Host
	options Options

	root  func() *Moment
	Query func() *yum.View

	answers map[string]*yum.Result
}

// Options apply to a state and to all that follow from it.
type Options struct {
	// Scriptlets returns the words that a change takes out of yum.conf's
	// exclude= line, and those that it then adds. It may be nil.
	Scriptlets func(yum.Change) (remove, add []string)
	// Trace keeps the resolver's trace in each result.
	Trace bool
	// ApplyDownloads takes no notice of --downloadonly, for a pasted command
	// whose transaction is the question.
	ApplyDownloads bool
}

// NewState returns the state of a host before a run.
func NewState(h yum.Host, o Options) *State {
	s := &State{Host: h, options: o, answers: map[string]*yum.Result{}}
	s.root = sync.OnceValue(func() *Moment { return &Moment{State: s, start: s} })
	s.Query = sync.OnceValue(func() *yum.View { return yum.Query(h) })
	return s
}

// With returns the state with other packages, settings or repositories.
func (s *State) With(h yum.Host) *State { return NewState(h, s.options) }

// run calls yum. A strict task also fails if a spec matches nothing.
func (s *State) run(task string, args []string, strict bool) (*State, *Step) {
	step := &Step{Task: task, Args: args, Before: s}
	var err error
	if step.Command, err = yum.Parse(args); err == nil {
		step.Result, err = s.resolve(args, step.Command)
	}
	switch {
	case err != nil:
		step.Failure = &Failure{Kind: NotReplayed, Message: err.Error(), Err: err}
	case step.Result.Outcome == yum.Error:
		step.Failure = &Failure{Kind: YumFailed, Message: "yum exits with an error", Wanted: step.Result.Unmatched}
	case strict && len(step.Result.Unmatched) > 0:
		message := "yum says: No package " + strings.Join(step.Result.Unmatched, ", ") + " available"
		step.Failure = &Failure{Kind: TaskFailed, Message: message, Wanted: step.Result.Unmatched}
	}
	if len(step.Applied()) == 0 {
		return s, step
	}
	return s.after(step.Result), step
}

// resolve answers a download and the install that follows it only once.
func (s *State) resolve(args []string, c yum.Command) (*yum.Result, error) {
	key := strings.Join(slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--downloadonly" }), separator)
	if result, ok := s.answers[key]; ok {
		return result, nil
	}
	result, err := yum.Resolve(s.Host, c, yum.Options{Trace: s.options.Trace})
	if err != nil {
		return nil, err
	}
	s.answers[key] = &result
	return &result, nil
}

func (s *State) after(result *yum.Result) *State {
	h := s.Host
	h.Installed = result.After
	if s.options.Scriptlets != nil {
		for _, change := range result.Moves() {
			remove, add := s.options.Scriptlets(change)
			h.Config.Exclude = EditPatterns(h.Config.Exclude, remove, add, YumConf)
		}
	}
	return s.With(h)
}

func (s *State) editExcludes(remove, add []string) *State {
	h := s.Host
	h.Config.Exclude = EditPatterns(h.Config.Exclude, remove, add, YumConf)
	if slices.Equal(h.Config.Exclude, s.Config.Exclude) {
		return s
	}
	return s.With(h)
}

// YumConf is where a host keeps its main exclude= line.
const YumConf = "/etc/yum.conf"

// EditPatterns returns a list without the words to remove, and with those to
// add, which stand in the given file.
func EditPatterns(list []repo.Pattern, remove, add []string, file string) []repo.Pattern {
	list = slices.DeleteFunc(slices.Clone(list), func(p repo.Pattern) bool { return slices.Contains(remove, p.Text) })
	for _, word := range add {
		if !slices.ContainsFunc(list, func(p repo.Pattern) bool { return p.Text == word }) {
			list = append(list, repo.Pattern{Text: word, At: repo.Position{File: file}})
		}
	}
	return list
}
