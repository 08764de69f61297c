package capture

import (
	"bufio"
	"cmp"
	"context"
	_ "embed" // the playbook and its callback
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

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
	program, err := exec.LookPath(cmp.Or(p.Program, "ansible-playbook"))
	if err != nil {
		return fmt.Errorf("%w; install Ansible, or run the script from updrift collect --script on each host", err)
	}
	dir, err := os.MkdirTemp("", "updrift-collect-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := p.write(dir); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, program, append([]string{filepath.Join(dir, "playbook.yml")}, p.Args...)...)
	cmd.Env = append(os.Environ(), "ANSIBLE_STDOUT_CALLBACK=updrift", "ANSIBLE_RETRY_FILES_ENABLED=0", "ANSIBLE_ANY_ERRORS_FATAL=0")
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	// SSH's connection masters outlive Ansible, and may hold its output open.
	cmd.WaitDelay = 5 * time.Second
	events, sink := io.Pipe()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = p.Stdin, sink, p.Stderr
	relayed := make(chan error)
	go func() {
		err := p.relay(events, o)
		_ = events.CloseWithError(err)
		relayed <- err
	}()
	if err = cmd.Run(); errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	_ = sink.Close()
	return cmp.Or(<-relayed, ctx.Err(), err)
}

func (p Playbook) write(dir string) error {
	// !unsafe keeps Ansible from reading the shell's braces as Jinja.
	unsafe := func(s string) *yaml.Node {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!unsafe", Style: yaml.DoubleQuotedStyle, Value: s}
	}
	vars, err := yaml.Marshal(map[string]*yaml.Node{
		"updrift_collector": unsafe(packingScript()),
		"updrift_captured":  unsafe(": " + strings.Join(p.Skip, " ")), // never a number, even of one host named 1
	})
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "playbook.yml"), []byte(playbook), 0o600),
		os.WriteFile(filepath.Join(dir, "collector.yml"), vars, 0o600),
		os.Mkdir(filepath.Join(dir, "callback_plugins"), 0o700),
		os.WriteFile(filepath.Join(dir, "callback_plugins", "updrift.py"), []byte(callback), 0o600),
	)
}

// relay turns the callback's lines into calls, and passes other lines on.
func (p Playbook) relay(r io.Reader, o Observer) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, hostfs.MaxFile)
	for lines.Scan() {
		encoded, isEvent := strings.CutPrefix(lines.Text(), "updrift-event ")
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
	return lines.Err()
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
