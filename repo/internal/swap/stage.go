package swap

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

const freshName = "snapshot"

// Stage is a private directory beside a target, in which its replacement is made.
// It is locked while its process lives, which tells it from what a killed one left.
type Stage struct {
	target  string
	private *os.File
}

// Begin clears away the stages that killed processes left for target, and makes a new one.
func Begin(target string) (*Stage, error) {
	parent, name := filepath.Split(target)
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return nil, err
	}
	prefix := "." + name + ".tmp"
	siblings, _ := os.ReadDir(parent) // one that cannot be listed may still be written to
	for _, sibling := range siblings {
		if rest, ok := strings.CutPrefix(sibling.Name(), prefix); ok && isNumber(rest) && sibling.IsDir() {
			sweep(filepath.Join(parent, sibling.Name()), target)
		}
	}
	path, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return nil, err
	}
	s := &Stage{target: target}
	if s.private, err = os.Open(path); err != nil {
		return nil, err
	}
	_ = lock(s.private) // where there are no locks, sweep gets none either
	if err := os.Mkdir(s.Path(), 0o777); err != nil {
		s.End()
		return nil, err
	}
	return s, nil
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

func lock(f *os.File) error { return syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) }

// sweep removes a stage that is not in use and holds only what a Stage makes.
func sweep(path, target string) {
	dir, err := os.Open(path)
	if err != nil {
		return
	}
	defer func() { _ = dir.Close() }()
	if lock(dir) != nil {
		return
	}
	names, err := dir.Readdirnames(0)
	for _, name := range names {
		if name != freshName && name != freshName+asideSuffix && !isNumber(name) {
			return
		}
	}
	if err == nil {
		discard(path, target)
	}
}

// discard first puts the old directory back, if a replacement stopped between its two steps.
func discard(path, target string) {
	aside := filepath.Join(path, freshName+asideSuffix)
	if exists(aside) && !exists(target) && os.Rename(aside, target) != nil {
		return
	}
	_ = os.RemoveAll(path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Path returns the directory that Commit puts in place. It starts empty.
func (s *Stage) Path() string { return filepath.Join(s.private.Name(), freshName) }

// Scratch returns the nth name for a part that will be moved into Path.
func (s *Stage) Scratch(n int) string { return filepath.Join(s.private.Name(), strconv.Itoa(n)) }

// Commit puts Path in the target's place, with the target's permissions.
func (s *Stage) Commit() error {
	if info, err := os.Stat(s.target); err == nil {
		if err := os.Chmod(s.Path(), info.Mode()); err != nil {
			return err
		}
	}
	return replace(s.Path(), s.target)
}

// End removes what is left of the stage.
func (s *Stage) End() {
	discard(s.private.Name(), s.target)
	_ = s.private.Close()
}
