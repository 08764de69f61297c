package metadata

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// readDatabase unpacks a database into a temporary file, since sqlite cannot read a
// stream. That file reaches query only after its checksum has been verified.
func (f File) readDatabase(content io.Reader, query func(*os.File) error) error {
	tmp, err := os.CreateTemp("", "updrift-*.sqlite")
	if err != nil {
		return fmt.Errorf("cannot unpack it (set TMPDIR to a writable directory): %w", err)
	}
	_ = os.Remove(tmp.Name()) // it lasts until it is closed, however the run ends
	defer func() { _ = tmp.Close() }()
	err = f.Read(content, func(r io.Reader) error {
		const magic = "SQLite format 3\x00"
		head := make([]byte, len(magic))
		if _, err := io.ReadFull(r, head); err != nil || string(head) != magic {
			return errors.New("not an sqlite database")
		}
		if _, err := tmp.Write(head); err != nil {
			return err
		}
		_, err := io.Copy(tmp, r)
		return err
	})
	if err != nil {
		return err
	}
	return query(tmp)
}
