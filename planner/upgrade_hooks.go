package planner

import (
	"errors"
	"sync"

	"github.com/updrift/updrift/inventory"
)

// hookFiles reads each upgrade hook once, and keeps it for the plan's list of inputs.
type hookFiles struct {
	read  func(path string) (*inventory.TaskFile, error)
	mu    sync.Mutex
	files map[string]*inventory.TaskFile
}

func (h *hookFiles) get(path string) (*inventory.TaskFile, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.read == nil {
		return nil, errors.ErrUnsupported
	}
	if h.files[path] == nil {
		file, err := h.read(path)
		if err != nil {
			return nil, err
		}
		h.files[path] = file
	}
	return h.files[path], nil
}
