package playbook

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/inventory/internal/ansiblerun"
)

//go:embed python/main.py python/rehearsal/*.py
var python embed.FS

// maxQuestion bounds one task's arguments, or one vault.
const maxQuestion = 64 << 20

// Command is an ansible-playbook command line.
type Command struct {
	Program  string // ansible-playbook unless set
	Playbook string
	inventory.Options
	VaultIDs       []string
	Tags, SkipTags []string
}

// Record is what a run has read.
type Record struct {
	Command Command
	Start
	// Files are the playbook, and then by name all that it has read.
	Files, InventoryFiles []inventory.File
	Secrets               Secrets
}

// Run has Ansible evaluate the playbook on a stage. That hosts fail is no error.
//
// The program itself is never given the playbook. Its Python is given python/main.py,
// which loads the playbook only when every guard is in place.
func (c Command) Run(ctx context.Context, stage Stage) (Record, error) {
	dir, err := stagePython()
	if err != nil {
		return Record{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	interpreter, err := c.interpreter(ctx, environment(dir))
	if err != nil {
		return Record{}, err
	}
	answers, answerTo, err := os.Pipe()
	if err != nil {
		return Record{}, err
	}
	defer func() { _, _ = answers.Close(), answerTo.Close() }()

	s, encoder := &session{stage: stage, Record: Record{Command: c}}, json.NewEncoder(answerTo)
	var failure error
	var stderr bytes.Buffer
	ended := ansiblerun.Process{
		Program: interpreter[0],
		Args:    slices.Concat(interpreter[1:], []string{"-B", filepath.Join(dir, "main.py")}, c.args()),
		Env:     environment(dir), Stdin: answers, Stderr: &stderr, MaxLine: maxQuestion,
	}.Run(ctx, func(line string) {
		if failure != nil {
			return
		}
		answer, err := s.answer(line)
		if failure = cmp.Or(err, ctx.Err()); failure == nil {
			failure = encoder.Encode(answer)
		}
		if failure != nil {
			_ = answerTo.Close() // whoever waits for an answer then exits
		}
	})
	switch {
	case ctx.Err() != nil:
		return Record{}, ctx.Err()
	case failure != nil:
		return Record{}, failure
	case ended != nil || !s.ended:
		lines := strings.Split(strings.TrimSpace(stderr.String()), "\n")
		return Record{}, fmt.Errorf("ansible stopped before the playbook's end: %w: %s", cmp.Or(ended, io.ErrUnexpectedEOF), s.Secrets.hideAll(lines[len(lines)-1]))
	}
	own, _ := filepath.Abs(c.Playbook)
	s.InventoryFiles = checksums(s.inventoryFiles)
	s.Files = append(checksums([]string{c.Playbook}), checksums(slices.DeleteFunc(s.files, func(name string) bool {
		return name == relative(own) || slices.Contains(s.inventoryFiles, name)
	}))...)
	return s.Record, nil
}

func (c Command) args() []string {
	var args []string
	add := func(option string, values ...string) {
		for _, value := range values {
			args = append(args, option+"="+value)
		}
	}
	add("--inventory", c.Sources...)
	add("--extra-vars", c.ExtraVars...)
	add("--vault-password-file", c.VaultPasswordFiles...)
	add("--vault-id", c.VaultIDs...)
	add("--tags", c.Tags...)
	add("--skip-tags", c.SkipTags...)
	if c.Limit != "" {
		add("--limit", c.Limit)
	}
	return append(args, "--", c.Playbook)
}

// environment overrides the settings under which Ansible would write, prompt or start a program.
func environment(dir string) []string {
	scratch := filepath.Join(dir, "tmp")
	return []string{
		"TMPDIR=" + scratch, "ANSIBLE_LOCAL_TEMP=" + scratch, "ANSIBLE_LOG_PATH=" + os.DevNull, "PYTHONDONTWRITEBYTECODE=1",
		"ANSIBLE_RETRY_FILES_ENABLED=0", "ANSIBLE_INVENTORY_CACHE=0", "ANSIBLE_STDOUT_CALLBACK=default", "ANSIBLE_STRATEGY=linear",
		"ANSIBLE_TRANSPORT=ssh", "ANSIBLE_SSH_AGENT=none", "ANSIBLE_NOCOWS=1", "ANSIBLE_ASK_VAULT_PASS=0",
		"ANSIBLE_VERBOSITY=0", "ANSIBLE_DEBUG=0", "ANSIBLE_NOCOLOR=1",
		// Ansible only warns of a source that it cannot read, and its hosts would be missing from the plan.
		"ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=" + cmp.Or(os.Getenv("ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED"), "1"),
	}
}

func stagePython() (string, error) {
	files := map[string]string{"tmp/.keep": ""}
	err := fs.WalkDir(python, "python", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := python.ReadFile(path)
		files[strings.TrimPrefix(path, "python/")] = string(content)
		return err
	})
	if err != nil {
		return "", err
	}
	return ansiblerun.Stage(files)
}

var (
	pythonScript  = regexp.MustCompile(`^#!\s*((?:\S*/env\s+)?\S*python[\d.]*(?:\s+-\w+)?)\s*$`)
	pythonVersion = regexp.MustCompile(`python version = .*\((/[^()]+)\)$`)
)

// interpreter returns the command that starts the Python in which Ansible is installed.
func (c Command) interpreter(ctx context.Context, env []string) ([]string, error) {
	program, err := ansiblerun.Find(c.Program)
	if err != nil {
		return nil, errors.New("planning a playbook needs ansible-playbook on the PATH; install ansible-core 2.14 or later, or write the steps as a recipe")
	}
	file, err := os.Open(program)
	if err != nil {
		return nil, err
	}
	first, _ := bufio.NewReader(file).ReadSlice('\n')
	_ = file.Close()
	if match := pythonScript.FindSubmatch(first); match != nil {
		return strings.Fields(string(match[1])), nil
	}
	// It is a wrapper, such as pyenv's.
	var found []string
	err = ansiblerun.Process{Program: program, Args: []string{"--version"}, Env: env, MaxLine: maxQuestion}.Run(ctx, func(line string) {
		if match := pythonVersion.FindStringSubmatch(line); match != nil {
			found = match[1:]
		}
	})
	if err != nil || found == nil {
		return nil, fmt.Errorf("%s --version does not say which Python it runs in, so nothing was run; ansible-core 2.14 or later is needed", program)
	}
	return found, nil
}

// checksums passes over what is no file, such as a list of hosts.
func checksums(names []string) []inventory.File {
	var files []inventory.File
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if file, err := inventory.ReadFile(name); err == nil {
			files = append(files, file)
		}
	}
	return files
}
