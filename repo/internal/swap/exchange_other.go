//go:build !linux

package swap

import "errors"

func exchange(_, _ string) error { return errors.ErrUnsupported }
