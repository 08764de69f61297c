package planner

import (
	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/internal/yum"
)

// managers holds one of each package manager that is modelled. The hosts of a
// plan share them, and so what they have worked out.
type managers map[pkgconf.Manager]txn.Manager

func newManagers() managers { return managers{pkgconf.Yum: yum.New()} }

// of returns the manager that a host runs.
func (m managers) of(*inventory.Host) txn.Manager { return m[pkgconf.Yum] }
