// Package ansiblerun starts the user's Ansible, with files of updrift's own beside it.
package ansiblerun

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// Find locates program, which is ansible-playbook unless set.
func Find(program string) (string, error) {
	return exec.LookPath(cmp.Or(program, "ansible-playbook"))
}

// Stage writes files, keyed by relative path, to a new private directory. The caller removes it.
func Stage(files map[string]string) (dir string, err error) {
	if dir, err = os.MkdirTemp("", "updrift-"); err != nil {
		return "", err
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			return "", errors.Join(err, os.RemoveAll(dir))
		}
	}
	return dir, nil
}

// Process is one run of an Ansible program.
type Process struct {
	Program string
	Args    []string
	Env     []string // added to updrift's own environment
	Stdin   io.Reader
	Stderr  io.Writer // written concurrently with the calls of Run's callback
	MaxLine int       // the longest line of output, in bytes
}

// Run hands each line of standard output to onLine, and returns how the program ended.
// Ending ctx interrupts it, which lets Ansible stop its workers.
func (p Process) Run(ctx context.Context, onLine func(string)) error {
	cmd := exec.CommandContext(ctx, p.Program, p.Args...)
	cmd.Env = append(os.Environ(), p.Env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	// SSH's connection masters outlive Ansible, and may hold its output open.
	cmd.WaitDelay = 5 * time.Second
	output, sink := io.Pipe()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = p.Stdin, sink, p.Stderr
	scanned := make(chan error)
	go func() {
		lines := bufio.NewScanner(output)
		lines.Buffer(nil, p.MaxLine)
		for lines.Scan() {
			onLine(lines.Text())
		}
		_ = output.CloseWithError(lines.Err())
		scanned <- lines.Err()
	}()
	err := cmd.Run()
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	_ = sink.Close()
	return cmp.Or(<-scanned, ctx.Err(), err)
}
