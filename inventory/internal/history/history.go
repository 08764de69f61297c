// Package history reads what dnf's history database says of the present: why each
// package is installed, and which groups are.
package history

import (
	_ "embed" // the query
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/updrift/updrift/inventory/internal/sqlitedb"
	"github.com/updrift/updrift/inventory/pkgconf"
)

// Database is where dnf keeps its history.
const Database = "/var/lib/dnf/history.sqlite"

// Query gives the lines that Parse reads. The collector runs it on the host, so that the
// command lines in the database stay there. As in libdnf's resolveTransactionItemReason, the last
// finished transaction counts; action 8 is a removal, and 3, 5, 7 and 10 are the replaced side of a change.
//
//go:embed query.sql
var Query string

// Lines runs Query on a database, with its -wal file if it has one.
func Lines(data, log []byte) (string, error) {
	var lines strings.Builder
	err := sqlitedb.Query(data, log, Query, func(line []byte) error {
		lines.Write(append(line, '\n'))
		return nil
	})
	return lines.String(), err
}

// Parse reads these lines, where TYPES is a number and INSTALLED is 0 or 1:
//
//	reason NAME ARCH REASON
//	group ID TYPES NAME                 environment ID TYPES NAME
//	group-member ID INSTALLED PACKAGE   environment-member ID INSTALLED GROUP
func Parse(lines string) (pkgconf.Reasons, pkgconf.Groups, error) {
	reasons := pkgconf.Reasons{}
	groups := pkgconf.Groups{Groups: map[string]pkgconf.GroupRecord{}, Environments: map[string]pkgconf.GroupRecord{}}
	records := map[string]map[string]pkgconf.GroupRecord{"group": groups.Groups, "environment": groups.Environments}
	number := 0
	for line := range strings.Lines(lines) {
		number++
		f := append(strings.SplitN(strings.TrimSpace(line), " ", 4), "", "", "")
		kind, isMember := strings.CutSuffix(f[0], "-member")
		reason, isReason := ParseReason(f[3])
		n, err := strconv.ParseUint(f[2], 10, 8)
		switch {
		case f[0] == "":
		case f[0] == "reason" && isReason:
			if reason != pkgconf.UnknownReason {
				reasons[pkgconf.NameArch{Name: f[1], Arch: f[2]}] = reason
			}
		case records[kind] == nil || err != nil:
			return nil, groups, fmt.Errorf("line %d is neither a reason nor part of a group", number)
		case isMember:
			records[kind][f[1]] = withMember(records[kind][f[1]], f[3], n != 0)
		default:
			record := records[kind][f[1]]
			record.Name, record.Types = f[3], pkgconf.MemberTypes(n)
			records[kind][f[1]] = record
		}
	}
	return reasons, groups, nil
}

// withMember relies on the order of Query's lines.
func withMember(r pkgconf.GroupRecord, name string, installed bool) pkgconf.GroupRecord {
	if installed {
		r.Installed = append(r.Installed, name)
	} else {
		r.Absent = append(r.Absent, name)
	}
	return r
}

// ParseReason reads a reason as a listing spells it.
func ParseReason(word string) (pkgconf.Reason, bool) {
	known := []pkgconf.Reason{pkgconf.User, pkgconf.Dependency, pkgconf.WeakDependency, pkgconf.Group}
	if i := slices.Index(known, pkgconf.Reason(word)); i >= 0 {
		return known[i], true
	}
	return pkgconf.UnknownReason, word == "unknown"
}
