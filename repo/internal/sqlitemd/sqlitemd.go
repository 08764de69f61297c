// Package sqlitemd reads yum's primary and filelists databases.
package sqlitemd

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	_ "modernc.org/sqlite" // the driver
	"modernc.org/sqlite/vfs"

	"github.com/updrift/updrift/repo/internal/flat"
)

// Primary adds the packages of a primary database to b, their lists in stored order.
func Primary(file *os.File, b *flat.Builder) error {
	return withDatabase(file, func(db database) error {
		lists, err := readLists(db, b)
		if err != nil {
			return err
		}
		str := b.Strings.AddBytes
		columns := "name, epoch, version, release, arch, rpm_sourcerpm, pkgId, size_package"
		for _, column := range []string{"checksum_type", "time_build", "rpm_vendor", "location_href", "location_base"} {
			columns += ", " + db.orNull("packages", column)
		}
		return db.scan("packages", columns, func(key int64, c []sql.RawBytes) error {
			for l, byKey := range lists {
				for _, ref := range byKey[key] {
					b.Append(flat.List(l), ref)
				}
			}
			p := flat.Package{
				Name: str(c[0]), Epoch: str(c[1]), Version: str(c[2]), Release: str(c[3]), Arch: str(c[4]),
				SourceRPM: str(c[5]), PkgID: str(c[6]), PkgIDType: str(c[8]),
				Vendor: str(c[10]), Location: str(c[11]), LocationBase: str(c[12]),
			}
			p.Size, _ = strconv.ParseInt(string(c[7]), 10, 64) // 0 stands for unknown
			p.BuildTime, _ = strconv.ParseInt(string(c[9]), 10, 64)
			b.Add(p)
			return errors.Join(p.Check(), b.Check())
		})
	})
}

// keyedLists holds each kind of list by pkgKey.
type keyedLists [flat.Files + 1]map[int64][]uint32

func readLists(db database, b *flat.Builder) (lists keyedLists, err error) {
	str := b.Strings.AddBytes
	for l, table := range flat.RelationNames {
		if flat.List(l) >= flat.Recommends && errors.Is(db.checkTable(table), errNoTable) {
			continue // createrepo 0.9 knows no weak dependencies
		}
		byKey := map[int64][]uint32{}
		lists[l] = byKey
		err := db.scan(table, "name, flags, epoch, version, release", func(key int64, c []sql.RawBytes) error {
			op, err := flat.ParseFlags(c[1])
			if err != nil || len(c[0]) == 0 { // yum skips a nameless row (returnPrco)
				return err
			}
			dep := flat.Dep{Name: str(c[0]), Op: op, Epoch: str(c[2]), Version: str(c[3]), Release: str(c[4])}
			byKey[key] = append(byKey[key], b.Dep(dep))
			return b.Check()
		})
		if err != nil {
			return lists, err
		}
	}
	files := map[int64][]uint32{}
	lists[flat.Files] = files
	return lists, db.scan("files", "name", func(key int64, c []sql.RawBytes) error {
		files[key] = append(files[key], uint32(str(c[0])))
		return b.Check()
	})
}

// FileLists adds the content of a filelists database to lists.
func FileLists(file *os.File, lists *flat.FileLists) error {
	return withDatabase(file, func(db database) error {
		if err := errors.Join(db.checkTable("packages"), db.checkTable("filelist")); err != nil {
			return err
		}
		const query = `SELECT p.pkgKey, pkgId, dirname, filenames, filetypes
			FROM packages p LEFT JOIN filelist f ON f.pkgKey = p.pkgKey ORDER BY p.pkgKey, f.rowid`
		first, last := true, int64(0)
		return db.query(query, 4, func(key int64, c []sql.RawBytes) error {
			if first || key != last {
				lists.Begin(string(c[0]))
				first, last = false, key
			}
			return addDirectory(lists, c[1], c[2], c[3])
		})
	})
}

// addDirectory adds one row: names joined by slashes, with a letter in types for each.
func addDirectory(lists *flat.FileLists, dir, names, types []byte) error {
	path := append(bytes.Clone(bytes.TrimSuffix(dir, []byte("/"))), '/')
	if string(dir) == "." { // a source package's files have no directory
		path = nil
	}
	for _, letter := range types {
		// createrepo_c writes the root directory's empty name as a slash.
		name, rest, _ := bytes.Cut(names, []byte("/"))
		if len(name) == 0 {
			rest = bytes.TrimPrefix(rest, []byte("/"))
		}
		kind := flat.Regular
		switch letter {
		case 'd':
			kind = flat.Directory
		case 'g':
			kind = flat.Ghost
		}
		lists.Add(append(path, name...), kind)
		if err := lists.Check(); err != nil {
			return err
		}
		names = rest
	}
	return lists.Check()
}

type database struct{ db *sql.DB }

// oneFile offers sqlite an open file, which may have no name left, as "db".
type oneFile struct{ *os.File }

func (f oneFile) Open(name string) (fs.File, error) {
	if name != "db" {
		return nil, fs.ErrNotExist
	}
	return f, nil
}

// Close leaves the file to its owner.
func (oneFile) Close() error { return nil }

func withDatabase(file *os.File, use func(database) error) error {
	name, files, err := vfs.New(oneFile{file})
	if err != nil {
		return err
	}
	defer func() { _ = files.Close() }()
	db, err := sql.Open("sqlite", "file:db?mode=ro&immutable=1&_pragma=trusted_schema(0)&_pragma=temp_store(memory)&vfs="+name)
	if err != nil {
		return err
	}
	return errors.Join(use(database{db}), db.Close())
}

var errNoTable = errors.New("the database has no plain table")

// checkTable refuses a view or a computed column, whose reading might never end.
func (d database) checkTable(name string) error {
	var stored bool
	err := d.db.QueryRow(`SELECT EXISTS (SELECT 1 FROM pragma_table_list(?1) WHERE type = 'table')
		AND NOT EXISTS (SELECT 1 FROM pragma_table_xinfo(?1) WHERE hidden)`, name).Scan(&stored)
	if err == nil && !stored {
		return fmt.Errorf("%w %q", errNoTable, name)
	}
	return err
}

// orNull names a column that no transaction needs, or NULL if the table lacks it.
func (d database) orNull(table, column string) string {
	if d.db.QueryRow(`SELECT name FROM pragma_table_info(?) WHERE name = ?`, table, column).Scan(&column) != nil {
		return "NULL"
	}
	return column
}

// scan calls use with the pkgKey and the named columns of each row of a table.
func (d database) scan(table, columns string, use func(int64, []sql.RawBytes) error) error {
	if err := d.checkTable(table); err != nil {
		return err
	}
	return d.query("SELECT pkgKey, "+columns+" FROM "+table+" ORDER BY rowid", strings.Count(columns, ",")+1, use)
}

// query runs a query that selects a key and then n columns, of which NULL reads as empty.
func (d database) query(query string, n int, use func(int64, []sql.RawBytes) error) error {
	rows, err := d.db.Query(query)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	var key int64
	columns, targets := make([]sql.RawBytes, n), []any{&key}
	for i := range columns {
		targets = append(targets, &columns[i])
	}
	for count := 0; rows.Next(); count++ {
		if count == flat.MaxEntries {
			return fmt.Errorf("more than the limit of %d rows in a table", flat.MaxEntries)
		}
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := use(key, columns); err != nil {
			return err
		}
	}
	return rows.Err()
}
