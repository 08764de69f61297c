package capture

import (
	"context"
	_ "embed" // the playbook and its callback
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/updrift/updrift/inventory/internal/ansiblerun"
	"github.com/updrift/updrift/inventory/internal/hostfs"
)

var (
	//go:embed playbook.yml
	playbook string
	//go:embed callback.py
	callback string
)

// Playbook is one run of the collector through ansible-playbook.
type Playbook struct {
	Program string   // ansible-playbook unless set
	Args    []string // the inventory and the user's options
	Skip    []string // hosts that are not to be contacted
	Stdin   io.Reader
	Stderr  io.Writer // takes Ansible's own warnings and errors; written concurrently
}

// Observer is told of a run as it goes.
type Observer interface {
	// Start gives the hosts that the inventory and --limit select.
	Start(hosts []string)
	// Output gives what the collector printed on a host.
	Output(host, output string)
	// Failure gives the reason why a host has no output.
	Failure(host, reason string, unreachable bool)
}

// event is a line from callback.py.
type event struct {
	Status, Host, Output, Reason string
	Hosts                        []string
}

// Run returns how ansible-playbook ended. That is an *exec.ExitError even if only one host failed.
func (p Playbook) Run(ctx context.Context, o Observer) error {
	program, err := ansiblerun.Find(p.Program)
	if err != nil {
		return fmt.Errorf("%w; install Ansible, or run the script from updrift collect --script on each host", err)
	}
	dir, err := p.stage()
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	return ansiblerun.Process{
		Program: program,
		Args:    append([]string{filepath.Join(dir, "playbook.yml")}, p.Args...),
		Env:     []string{"ANSIBLE_STDOUT_CALLBACK=updrift", "ANSIBLE_RETRY_FILES_ENABLED=0", "ANSIBLE_NO_LOG=0"},
		Stdin:   p.Stdin,
		Stderr:  p.Stderr,
		MaxLine: hostfs.MaxFile,
	}.Run(ctx, func(line string) { p.relay(line, o) })
}

func (p Playbook) stage() (dir string, err error) {
	// !unsafe keeps Ansible from reading the shell's braces as Jinja.
	unsafe := func(s string) *yaml.Node {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!unsafe", Style: yaml.DoubleQuotedStyle, Value: s}
	}
	vars, err := yaml.Marshal(map[string]*yaml.Node{
		"updrift_collector": unsafe(packingScript()),
		"updrift_captured":  unsafe(": " + strings.Join(p.Skip, " ")), // never a number, even of one host named 1
	})
	if err != nil {
		return "", err
	}
	return ansiblerun.Stage(map[string]string{"playbook.yml": playbook, "collector.yml": string(vars), "callback_plugins/updrift.py": callback})
}

// relay turns a line of the callback's into a call, and passes other lines on.
func (p Playbook) relay(line string, o Observer) {
	encoded, isEvent := strings.CutPrefix(line, "updrift-event ")
	var e event
	switch {
	case encoded == "":
	case !isEvent:
		fmt.Fprintln(p.Stderr, encoded)
	case json.Unmarshal([]byte(encoded), &e) != nil: // its host will be reported as having no result
	case e.Status == "start":
		o.Start(e.Hosts)
	default:
		e.tell(o)
	}
}

func (e event) tell(o Observer) {
	output, err := unpack(e.Output)
	switch {
	case e.Status == "unreachable":
		o.Failure(e.Host, e.Reason, true)
	case err == nil:
		o.Output(e.Host, output)
	case e.Status == "ok":
		o.Failure(e.Host, err.Error(), false)
	default: // on a terminal, a complaint such as sudo's comes as output
		complaint, _, _ := strings.Cut(e.Output, packedStart)
		o.Failure(e.Host, complaint+"\n"+e.Reason, false)
	}
}
