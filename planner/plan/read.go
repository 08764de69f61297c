package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxPlanBytes is many times the plan of a cluster of 2,000 hosts.
const maxPlanBytes = 512 << 20

const howToSave = "save one with `updrift plan --format json`"

// Read reads a plan saved as JSON, in UTF-8 or, after a byte-order mark, UTF-16.
// It ignores unknown fields, migrates format 1, and refuses a later major version and a plan whose parts disagree.
func Read(r io.Reader) (*Plan, error) {
	data, err := readText(r, maxPlanBytes)
	if err != nil {
		return nil, err
	}
	if err := identify(data); err != nil {
		return nil, err
	}
	var p Plan
	if err := json.Unmarshal(data, &p); err != nil {
		return nil, fmt.Errorf("damaged plan: %w; make it again", locate(data, err))
	}
	if majorOf(p.FormatVersion) == "1" {
		if err := p.migrate1(data); err != nil {
			return nil, fmt.Errorf("damaged plan: %w; make it again", err)
		}
	}
	if err := p.validate(); err != nil {
		return nil, fmt.Errorf("damaged plan: %w; make it again", err)
	}
	return &p, nil
}

func readText(r io.Reader, limit int) ([]byte, error) {
	text := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(text, int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("larger than the limit of %d MiB", limit>>20)
	}
	return data, err
}

// identify looks at the version before all else, since another major may have any shape.
func identify(data []byte) error {
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return errors.New("not a plan: it is not a JSON object; " + howToSave)
	}
	var head struct {
		FormatVersion string          `json:"format_version"`
		Kind          json.RawMessage `json:"kind"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return fmt.Errorf("not a whole plan: %w; %s", locate(data, err), howToSave)
	}
	major, ours := majorOf(head.FormatVersion), majorOf(FormatVersion)
	switch kind := Kind(bytes.Trim(head.Kind, `"`)); {
	case head.FormatVersion == "":
		return errors.New("not a plan: it has no format_version; " + howToSave)
	case major != ours && major != "1":
		return fmt.Errorf("the plan has format version %q, and this updrift reads 1.x and %s.x; "+
			"use the updrift that made it, or plan again", head.FormatVersion, ours)
	case !slices.Contains([]Kind{KindUpgrade, KindRecipe, KindPlaybook, KindSimulate}, kind):
		return fmt.Errorf("not a plan: its kind is %.40q; %s", kind, howToSave)
	}
	return nil
}

func majorOf(version string) string {
	major, _, _ := strings.Cut(version, ".")
	return major
}

// locate puts a line number in front of a JSON error.
func locate(data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", line(e.Offset), err)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s cannot be a JSON %s", line(e.Offset), e.Field, e.Value)
	}
	return err
}
