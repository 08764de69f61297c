package playbook

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// question is a line from python/rehearsal/wire.py. Its kind says which fields it has.
type question struct {
	Kind string

	Host, Variable      string
	Message, Path, Text string
	Hosts               []string
	Reads               []Read

	Start   Start
	Play    Play
	Task    Task
	Entry   Entry
	Call    Call
	Outcome Outcome
	End     End
}

// session is one run, as its questions come in.
type session struct {
	stage Stage
	Record
	files, inventoryFiles []string
	ended                 bool
}

// answer returns the reply to a line. An error ends the run.
func (s *session) answer(line string) (any, error) {
	var q question
	if err := json.Unmarshal([]byte(line), &q); err != nil {
		return nil, errors.New("a task has a keyword or an argument of a kind that cannot be read")
	}
	switch q.Kind {
	case "start":
		s.Start = q.Start
		return nil, s.stage.Start(q.Start)
	case "play":
		return s.stage.Play(q.Play), nil
	case "batch":
		s.stage.Batch(q.Hosts)
	case "begin":
		s.stage.Begin(q.Host, q.Task)
	case "loop":
		return s.stage.Loop(q.Host, q.Variable, q.Reads), nil
	case "guessed":
		return s.stage.Guessed(q.Host, q.Reads), nil
	case "enter":
		return s.stage.Enter(q.Host, q.Entry), nil
	case "call":
		s.Secrets.notice(q.Call)
		return s.stage.Call(q.Host, q.Call), nil
	case "done":
		return s.stage.Done(q.Host, q.Outcome), nil
	case "failed":
		s.stage.Failed(q.Host)
	case "end":
		s.ended = true
		s.stage.End(q.End)
	case "file":
		s.files = append(s.files, relative(q.Path))
	case "inventory":
		s.inventoryFiles = append(s.inventoryFiles, relative(q.Path))
	case "secret":
		s.Secrets.opened(q.Text)
	case "error":
		return nil, errors.New(s.Secrets.hideAll(withoutWorkingDirectory(q.Message)))
	default:
		return nil, fmt.Errorf("unexpected question %q", q.Kind)
	}
	return nil, nil
}

// UnmarshalText reads Ansible's FILE:LINE.
func (p *Place) UnmarshalText(text []byte) error {
	if colon := strings.LastIndex(string(text), ":"); colon >= 0 {
		p.File = relative(string(text[:colon]))
		p.Line, _ = strconv.Atoi(string(text[colon+1:]))
	}
	return nil
}

// relative keeps a plan the same wherever the project is checked out.
func relative(path string) string {
	if rel, err := filepath.Rel(workingDirectory(), path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}

func withoutWorkingDirectory(message string) string {
	if dir := workingDirectory(); len(dir) > 1 {
		return strings.ReplaceAll(message, dir+"/", "")
	}
	return message
}

// workingDirectory is as Python sees it, with links resolved.
func workingDirectory() string {
	dir, _ := os.Getwd()
	dir, _ = filepath.EvalSymlinks(dir)
	return dir
}
