// Package rpmdb reads the database in which rpm keeps installed packages: the Berkeley
// DB file Packages, or since EL9 the SQLite file rpmdb.sqlite.
package rpmdb

import (
	"fmt"

	"github.com/updrift/updrift/inventory/internal/sqlitedb"
	"github.com/updrift/updrift/repo/index"
)

// Is reports whether data opens as either kind of database does.
func Is(data []byte) bool { return isBerkeley(data) || sqlitedb.Is(data) }

// Read returns the header of every package, in the database's order. log is SQLite's -wal
// file, if any. Any damage is an error, since a package that was passed over could change an answer.
func Read(data, log []byte) (headers []index.Header, err error) {
	if sqlitedb.Is(data) {
		err = sqlitedb.Query(data, log, `SELECT blob FROM Packages ORDER BY hnum`, func(blob []byte) error {
			h, err := index.ReadHeader(blob)
			headers = append(headers, h)
			return err
		})
	} else {
		headers, err = readBerkeley(data)
	}
	if err != nil {
		return nil, fmt.Errorf("damaged rpm database: %w", err)
	}
	return headers, nil
}
