package ansible

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/updrift/updrift/inventory/internal/text"
	"github.com/updrift/updrift/inventory/internal/value"
	"github.com/updrift/updrift/inventory/internal/vault"
	"github.com/updrift/updrift/inventory/internal/yamldoc"
	"github.com/updrift/updrift/repo"
)

// source is the text of a file, decoded and decrypted.
type source struct {
	name, text string
	vaulted    bool
	utf8       bool // as it was saved
	recoded    bool // decoding changed its bytes
}

// ReadFile returns a file's bytes and its fingerprint.
func ReadFile(path string) ([]byte, File, error) {
	raw, err := text.ReadFile(path, yamldoc.MaxBytes)
	sum := sha256.Sum256(raw)
	return raw, File{Name: path, SHA256: hex.EncodeToString(sum[:]), Lines: lineMarks(raw)}, pathFirst(err)
}

// lineMarks returns a byte for each line, in hex: enough to find an edit, and too little to guess a password from.
func lineMarks(raw []byte) string {
	var marks []byte
	for line := range strings.Lines(text.Decode(raw)) {
		marks = append(marks, byte(crc32.ChecksumIEEE([]byte(strings.TrimRight(line, "\r\n")))))
	}
	return hex.EncodeToString(marks)
}

// pathFirst rewords the system's "open hosts: ..." to begin with the file, as our other errors do.
func pathFirst(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", failed.Path, failed.Err)
	}
	return err
}

func (inv *Inventory) open(path string) (source, File, error) {
	raw, file, err := ReadFile(path)
	if err != nil {
		return source{}, file, err
	}
	if !slices.Contains(inv.Files, file) {
		inv.Files = append(inv.Files, file)
	}
	src := decode(path, raw)
	if !vault.Encrypted(src.text) {
		return src, file, nil
	}
	inv.warnOfEncoding(src)
	if raw, err = vault.Open(src.text, inv.passwords); err != nil {
		return src, file, fmt.Errorf("%s: %w", path, err)
	}
	src = decode(path, raw)
	src.vaulted = true
	return src, file, nil
}

func decode(name string, raw []byte) source {
	decoded := text.Decode(raw)
	return source{name: name, text: decoded, recoded: decoded != string(raw), utf8: utf8.Valid(raw)}
}

func (inv *Inventory) warnOfEncoding(src source) {
	if src.recoded {
		inv.warn(repo.Position{File: src.name}, "the file has a byte-order mark or is UTF-16, so Ansible will not read it as meant; save it as plain UTF-8")
	}
}

// warnOfDocument warns about a source that was read as YAML or JSON.
func (inv *Inventory) warnOfDocument(src source, doc yamldoc.Document) {
	if !src.utf8 { // YAML allows a byte-order mark
		inv.warn(repo.Position{File: src.name}, "the file is not UTF-8, so Ansible will not read it; save it as UTF-8")
	}
	for _, key := range doc.Repeats {
		name := fmt.Sprintf("the key %q", key)
		if src.vaulted {
			name = "a key"
		}
		inv.warn(repo.Position{File: src.name, Line: value.Line(key)}, "%s is given again, and the last value wins", name)
	}
}

// readVariables returns the definitions in a source that is one mapping, or empty.
func (inv *Inventory) readVariables(src source) ([]*Definition, error) {
	doc, err := yamldoc.Parse(src.name, src.text)
	if err != nil {
		return nil, err
	}
	if doc.Root.Truthy() && doc.Root.Kind() != value.Map {
		return nil, yamldoc.Errorf(src.name, value.Line(doc.Root), "variables must be a YAML mapping, written NAME: VALUE, not a %s", doc.Root.Kind())
	}
	inv.warnOfDocument(src, doc)
	return src.defineAll(doc.Root), nil
}

func (s source) define(name string, v value.Value, line int) *Definition {
	return &Definition{Name: name, Value: v, At: repo.Position{File: s.name, Line: line}, Vaulted: s.vaulted}
}

func (s source) defineAll(mapping value.Value) []*Definition {
	entries := value.Entries(mapping)
	defs := make([]*Definition, len(entries))
	for i, e := range entries {
		defs[i] = s.define(e.Key.String(), e.Value, value.Line(e.Key))
	}
	return defs
}

// isProgram reports whether Ansible would run the file, and not just read it.
func isProgram(path, content string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&0o111 != 0 && (strings.HasPrefix(content, "#!") || strings.HasPrefix(content, "\x7fELF"))
}

func (inv *Inventory) readPassword(path string) error {
	raw, err := text.ReadFile(path, maxLine)
	if err != nil {
		return pathFirst(err)
	}
	password := strings.Trim(text.Decode(raw), " \t\r\n\v\f")
	switch {
	case isProgram(path, password):
		return fmt.Errorf("%s: this is a password script, which updrift does not run; give a file or pipe that holds its output", path)
	case password == "":
		return fmt.Errorf("%s: the vault password is empty", path)
	}
	inv.passwords = append(inv.passwords, password)
	return nil
}
