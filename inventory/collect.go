package inventory

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/updrift/updrift/inventory/internal/capture"
)

// CollectOptions says which hosts Collect captures, and how it reaches them.
type CollectOptions struct {
	Dir string // where the capture goes
	// AnsibleArgs go to ansible-playbook as they are: -i, --limit, --become and the like.
	AnsibleArgs []string
	Program     string    // ansible-playbook unless set
	Resume      bool      // leave alone the hosts that Dir already holds
	Stdin       io.Reader // for Ansible's prompts
	Progress    io.Writer // takes a line for each host, and Ansible's own messages; may be nil
}

// Collected says what became of each host. Its lists are sorted by name.
type Collected struct {
	Captured []string
	Kept     []string // left alone because of Resume
	Failed   []CollectFailure
}

// CollectFailure is a host that was not captured.
type CollectFailure struct {
	Host, Reason string
	Unreachable  bool
	Stale        bool // Dir still holds an earlier capture, now marked as such
}

// CollectScript returns the collector as a POSIX shell script. What it prints on a
// host can be read by LoadHost.
func CollectScript() string { return capture.Script() }

// Collect captures hosts through the user's own Ansible, and changes nothing on them.
// Each host is saved as it arrives. A host that fails is in the result, and is no error.
func Collect(ctx context.Context, o CollectOptions) (Collected, error) {
	writer, err := capture.NewWriter(o.Dir)
	if err != nil {
		return Collected{}, err
	}
	writer.Installer = sync.OnceValue(func() string { return installerBuild(ctx) })
	c := &collection{writer: writer, progress: &lockedWriter{w: o.Progress}, pending: map[string]bool{}}
	if o.Progress == nil {
		c.progress = io.Discard
	}
	if o.Resume {
		if c.skip, err = writer.Captured(); err != nil {
			return Collected{}, err
		}
	}
	run := capture.Playbook{Program: o.Program, Args: o.AnsibleArgs, Skip: c.skip, Stdin: o.Stdin, Stderr: c.progress}
	err = c.finish(run.Run(ctx, c))
	return c.Collected, err
}

var installerVersion = regexp.MustCompile(`^\d+\.\d+[\w.]*-[\w.]+$`)

// installerBuild returns the version-release of openshift-ansible on this machine, or "" if it is no package here.
func installerBuild(ctx context.Context) string {
	out, err := exec.CommandContext(ctx, "rpm", "-q", "--qf", "%{VERSION}-%{RELEASE}", "openshift-ansible").Output()
	if build := strings.TrimSpace(string(out)); err == nil && installerVersion.MatchString(build) {
		return build
	}
	return ""
}

// collection saves the hosts of one run.
type collection struct {
	Collected
	writer   *capture.Writer
	progress io.Writer
	skip     []string
	pending  map[string]bool
	total    int
	err      error
}

func (c *collection) Start(hosts []string) {
	for _, host := range hosts {
		if _, found := slices.BinarySearch(c.skip, host); found {
			c.Kept = append(c.Kept, host)
		} else {
			c.pending[host] = true
		}
	}
	c.total = len(c.pending)
}

func (c *collection) Output(host, output string) {
	warnings, err := c.writer.Save(host, output)
	if err != nil {
		c.Failure(host, err.Error(), false)
		return
	}
	c.Captured = append(c.Captured, host)
	c.done(host, strings.Join(append([]string{"captured"}, warnings...), "; "))
}

func (c *collection) Failure(host, reason string, unreachable bool) {
	c.fail(host, reason, unreachable)
	if unreachable {
		c.done(host, "unreachable")
	} else {
		c.done(host, "failed")
	}
}

func (c *collection) fail(host, reason string, unreachable bool) {
	stale, err := c.writer.MarkStale(host)
	c.err = errors.Join(c.err, err)
	c.Failed = append(c.Failed, CollectFailure{host, printable(reason), unreachable, stale})
}

func (c *collection) done(host, status string) {
	delete(c.pending, host)
	fmt.Fprintf(c.progress, "[%d/%d] %s: %s\n", c.total-len(c.pending), c.total, printable(host), printable(status))
}

// finish accounts for the hosts that gave no result, given how ansible-playbook ended.
func (c *collection) finish(ended error) error {
	for host := range c.pending {
		c.fail(host, "the run ended before the host answered", false)
	}
	slices.Sort(c.Captured)
	slices.Sort(c.Kept)
	slices.SortFunc(c.Failed, func(a, b CollectFailure) int { return strings.Compare(a.Host, b.Host) })
	_, exited := errors.AsType[*exec.ExitError](ended)
	switch {
	case exited && len(c.Failed) == 0:
		return fmt.Errorf("ansible-playbook failed (%w); its own message is above", ended)
	case ended != nil && !exited:
		return ended
	case c.total+len(c.Kept) == 0:
		return errors.New("no host is selected; check the inventory and --limit")
	}
	return c.err
}

// printable makes one short line of what a host or Ansible said.
func printable(s string) string {
	words := strings.FieldsFunc(s, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	return fmt.Sprintf("%.400s", strings.Join(words, " "))
}

// lockedWriter lets Ansible's two outputs and the progress lines share a writer.
type lockedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *lockedWriter) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(p)
}
