// Package swap puts a new directory in the place of an old one.
package swap

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// replace moves the directory fresh to path, and discards what was there. Where
// the file system can exchange two names, path is never missing; elsewhere, as
// on NFS, it is for an instant. It is never a mixture of old and new.
func replace(fresh, path string) error {
	if exchange(fresh, path) == nil {
		return os.RemoveAll(fresh)
	}
	return inTwoSteps(fresh, path)
}

const asideSuffix = ".old"

func inTwoSteps(fresh, path string) error {
	aside := fresh + asideSuffix
	if err := os.Rename(path, aside); errors.Is(err, fs.ErrNotExist) {
		return os.Rename(fresh, path)
	} else if err != nil {
		return fmt.Errorf("%w; if it is a mount point, use a directory inside it", err)
	}
	if err := os.Rename(fresh, path); err != nil {
		return errors.Join(err, os.Rename(aside, path))
	}
	return os.RemoveAll(aside)
}
