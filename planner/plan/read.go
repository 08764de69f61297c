package plan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on a saved plan's text. A full update of 2,000 hosts that all
// differ takes a thirtieth of the first and, apart from its groups, a tenth of the second.
const (
	// MaxBytes bounds the whole.
	MaxBytes = 8 << 30
	// maxPartBytes bounds each group, what precedes the groups and what follows them.
	maxPartBytes = 256 << 20
)

// ErrTooLarge is the refusal of a plan of more than MaxBytes.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d GiB; plan the hosts in parts, with --limit", MaxBytes>>30)

const howToSave = "save one with `updrift plan --format json`"

// Read reads a plan saved as JSON, in UTF-8 or, after a byte-order mark, UTF-16.
// It ignores unknown fields, migrates format 1, and refuses a later major version and a plan whose parts disagree.
func Read(r io.Reader) (*Plan, error) {
	text := &meter{Reader: asUTF8(r)}
	d := newPlanDecoder(text)
	err := errNoObject
	if d.PeekKind() == '{' {
		err = d.decode()
	}
	p := &d.plan
	_, wrongType := errors.AsType[misfit](err)
	switch {
	case text.err != nil:
		return nil, text.err
	case errors.Is(err, errNoObject):
		return nil, err
	case err != nil && !wrongType:
		return nil, fmt.Errorf("not a whole plan: %w; %s", err, howToSave)
	}
	if err := p.identify(); err != nil {
		return nil, err
	}
	if err == nil && majorOf(p.FormatVersion) == "1" {
		err = p.migrate1(d.steps1)
	}
	if err == nil {
		err = p.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("damaged plan: %w; make it again", err)
	}
	return new(*p), nil // a copy, which does not hold on to the decoder
}

var errNoObject = errors.New("not a plan: it is not a JSON object; " + howToSave)

func asUTF8(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

func readText(r io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(asUTF8(r), int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("larger than the limit of %d MiB", limit>>20)
	}
	return data, err
}

// meter counts a plan's text as it is read, and ends it at a limit.
type meter struct {
	io.Reader
	lines       int
	whole, part int64
	err         error
}

func (m *meter) nextPart() { m.part = 0 }

func (m *meter) Read(p []byte) (n int, err error) {
	// The decoder scans a token anew after each read, so a long one needs long reads.
	for n < len(p) && err == nil && m.err == nil {
		var more int
		more, err = m.Reader.Read(p[n:])
		n, m.whole, m.part = n+more, m.whole+int64(more), m.part+int64(more)
		switch {
		case m.whole > MaxBytes:
			m.err = ErrTooLarge
		case m.part > maxPartBytes:
			m.err = fmt.Errorf("larger than the limit of %d MiB for one group, or for what is not a group", maxPartBytes>>20)
		case !errors.Is(err, io.EOF):
			m.err = err
		}
	}
	if m.err != nil {
		return 0, m.err
	}
	m.lines += bytes.Count(p[:n], []byte("\n"))
	return n, err
}

// identify looks at the version before all else, since another major may have any shape.
func (p *Plan) identify() error {
	major, ours := majorOf(p.FormatVersion), majorOf(FormatVersion)
	switch {
	case p.FormatVersion == "":
		return errors.New("not a plan: it has no format_version; " + howToSave)
	case major != ours && major != "1":
		return fmt.Errorf("the plan has format version %.40q, and this updrift reads 1.x and %s.x; "+
			"use the updrift that made it, or plan again", p.FormatVersion, ours)
	case !slices.Contains([]Kind{KindUpgrade, KindRecipe, KindPlaybook, KindSimulate}, p.Kind):
		return fmt.Errorf("not a plan: its kind is %.40q; %s", p.Kind, howToSave)
	}
	return nil
}

func majorOf(version string) string {
	major, _, _ := strings.Cut(version, ".")
	return major
}
