package dnf

import (
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/txn"
)

var dialect = txn.Dialect{Name: pkgconf.DNF, Conf: "/etc/dnf/dnf.conf"}
