// Package yamldoc reads JSON and YAML as Ansible does: YAML 1.1, with the
// !vault and !unsafe tags, keeping each value's line and text.
package yamldoc

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/updrift/updrift/inventory/internal/value"
	"github.com/updrift/updrift/repo"
)

// Limits on one document.
const (
	MaxBytes     = 128 << 20
	maxYAMLBytes = 32 << 20
	maxValues    = 4_000_000
	// What aliases may repeat, each value counting as its text and eight bytes more.
	maxAliasBytes = 32 << 20
)

// ErrLimit marks a refusal that is updrift's own, of a document that may be well-formed.
var ErrLimit = errors.New("past the limit")

// Document is a parsed file.
type Document struct {
	Root value.Value
	// Repeats are the keys that a YAML mapping has for a second time.
	Repeats []value.Value
}

// Parse reads source as JSON or else as YAML. Errors name the file, and quote none of it.
func Parse(name, source string) (Document, error) {
	if data := []byte(source); json.Valid(data) {
		root, err := parseJSON(name, source)
		return Document{Root: root}, err
	}
	if len(source) > maxYAMLBytes {
		return Document{}, fmt.Errorf("%s: %w of %d MiB of YAML; give it as JSON", name, ErrLimit, maxYAMLBytes>>20)
	}
	return parseYAML(name, strings.ToValidUTF8(source, "\uFFFD"))
}

// Errorf returns an error that begins with a file and line.
func Errorf(name string, line int, format string, args ...any) error {
	return fmt.Errorf("%s: %w", repo.Position{File: name, Line: line}, fmt.Errorf(format, args...))
}

func tooDeep(name string, line int) error {
	return Errorf(name, line, "nesting is %w of %d levels", ErrLimit, value.MaxDepth)
}
