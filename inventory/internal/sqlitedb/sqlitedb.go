// Package sqlitedb queries a copy of one of a host's SQLite databases.
package sqlitedb

import (
	"bytes"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"

	_ "modernc.org/sqlite" // the driver
)

// Is reports whether data opens as an SQLite file does.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte("SQLite format 3\x00")) }

// Query hands over the one column of each row. The last changes may be in log, the
// database's -wal file. SQLite writes as it applies those, so it works on a private copy.
func Query(data, log []byte, query string, take func(value []byte) error) error {
	dir, err := os.MkdirTemp("", "updrift-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	file := filepath.Join(dir, "db")
	if err := errors.Join(os.WriteFile(file, data, 0o600), os.WriteFile(file+"-wal", log, 0o600)); err != nil {
		return err
	}
	name := url.URL{Scheme: "file", Path: file, RawQuery: "_pragma=trusted_schema(0)&_pragma=synchronous(0)"}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return err
	}
	return errors.Join(each(db, query, take), db.Close())
}

func each(db *sql.DB, query string, take func([]byte) error) error {
	// Neither rpm nor dnf has a view, and reading one might never end.
	var views int
	if err := db.QueryRow(`SELECT count(*) FROM sqlite_master WHERE type = 'view'`).Scan(&views); err != nil {
		return err
	} else if views > 0 {
		return errors.New("it has a view")
	}
	rows, err := db.Query(query)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var value []byte
		if err := rows.Scan(&value); err != nil {
			return err
		}
		if err := take(value); err != nil {
			return err
		}
	}
	return rows.Err()
}
