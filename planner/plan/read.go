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
// It ignores unknown fields, and refuses another major version and a plan whose parts disagree.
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
	major, _, _ := strings.Cut(head.FormatVersion, ".")
	ours, _, _ := strings.Cut(FormatVersion, ".")
	switch kind := Kind(bytes.Trim(head.Kind, `"`)); {
	case head.FormatVersion == "":
		return errors.New("not a plan: it has no format_version; " + howToSave)
	case major != ours:
		return fmt.Errorf("the plan has format version %q, and this updrift reads %s.x; "+
			"use the updrift that made it, or plan again", head.FormatVersion, ours)
	case !slices.Contains([]Kind{KindUpgrade, KindRecipe, KindSimulate}, kind):
		return fmt.Errorf("not a plan: its kind is %.40q; %s", kind, howToSave)
	}
	return nil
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

// validate checks what users of a plan index by, and what a gate decides by.
func (p *Plan) validate() error {
	if !slices.Contains([]Verdict{Fails, Drift, Unsafe, Unknown, Clean}, p.Verdict) {
		return fmt.Errorf("%.40q is not a verdict", p.Verdict)
	}
	if (p.Kind == KindSimulate) != (p.Simulation != nil) {
		return errors.New("a simulation, and nothing else, has an outcome")
	}
	if err := p.validateFindings(); err != nil {
		return err
	}
	for i, g := range p.Groups {
		if int(g.ID) != i+1 {
			return fmt.Errorf("group %d has the id %d", i+1, g.ID)
		}
		for j, s := range g.Steps {
			if err := s.validate(); err != nil {
				return fmt.Errorf("group %d, step %d: %w", g.ID, j+1, err)
			}
		}
	}
	for _, stock := range p.Installed {
		for _, id := range stock.Groups {
			if id < 1 || int(id) > len(p.Groups) {
				return fmt.Errorf("installed names group %d, which does not exist", id)
			}
		}
	}
	return nil
}

func (p *Plan) validateFindings() error {
	hasError := false
	for _, f := range p.Findings {
		if f.Severity != Error && f.Severity != Warning {
			return fmt.Errorf("finding %.80q has the severity %.40q", f.Key, f.Severity)
		}
		hasError = hasError || f.Severity == Error
	}
	if hasError == (p.Verdict == Clean || p.Verdict == Unknown) {
		return fmt.Errorf("the verdict %s does not agree with the findings", p.Verdict)
	}
	return nil
}

func (s Step) validate() error {
	for i, d := range s.Decisions {
		// Parents come first, so that every chain ends.
		if d.Parent < 0 || int(d.Parent) > i {
			return fmt.Errorf("decision %d has the parent %d, which is not an earlier one", i+1, d.Parent)
		}
	}
	var used []DecisionID
	for _, c := range slices.Concat(s.Changes, s.Downloads) {
		used = append(used, c.Decision)
	}
	for _, problem := range s.Problems {
		used = append(used, problem.Decision, problem.Rival)
	}
	for _, id := range used {
		if id < 0 || int(id) > len(s.Decisions) {
			return fmt.Errorf("decision %d does not exist", id)
		}
	}
	return nil
}
