package plan

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// lenient is encoding/json's way of reading, but for its check of the whole text beforehand.
var lenient = json.JoinOptions(jsonv1.DefaultOptionsV1(), jsonv1.ReportErrorsWithLegacySemantics(false))

// planDecoder reads a plan as it arrives, and keeps none of its text.
type planDecoder struct {
	*jsontext.Decoder
	text *meter
	plan Plan
	// steps1 holds each group's steps, unless the plan is known to be of the present format.
	steps1 [][]step1
}

func newPlanDecoder(text *meter) *planDecoder {
	d := &planDecoder{text: text}
	d.Decoder = jsontext.NewDecoder(text, lenient, json.WithUnmarshalers(json.JoinUnmarshalers(
		json.UnmarshalFromFunc(d.group), sharedRows[Change](d), sharedRows[Pinned](d), sharedRows[Image](d),
		json.UnmarshalFromFunc(ids[MoveID]), json.UnmarshalFromFunc(ids[GroupID]),
	)))
	return d
}

// group leaves a group of the present format to the library.
func (d *planDecoder) group(_ *jsontext.Decoder, g *Group) error {
	d.text.nextPart()
	if majorOf(d.plan.FormatVersion) == majorOf(FormatVersion) {
		return errors.ErrUnsupported
	}
	text, err := d.ReadValue()
	if err != nil {
		return err
	}
	var old struct{ Steps []step1 }
	err = cmp.Or(d.unmarshal(text, g), d.unmarshal(text, &old))
	d.steps1 = append(d.steps1, old.Steps)
	return err
}

// sharedRows reads lists whose rows recur from group to group. Each distinct
// row is parsed once, and its copies share their strings.
func sharedRows[T any](d *planDecoder) *json.Unmarshalers {
	const mostKept = 1 << 18
	known := map[string]T{}
	var rows []T
	return json.UnmarshalFromFunc(func(_ *jsontext.Decoder, list *[]T) error {
		if d.PeekKind() != '[' {
			return errors.ErrUnsupported
		}
		if _, err := d.ReadToken(); err != nil {
			return err
		}
		for rows = rows[:0]; d.PeekKind() != ']'; {
			text, err := d.ReadValue()
			if err != nil {
				return err
			}
			row, seen := known[string(text)]
			if !seen {
				parsed := new(T)
				if err := d.unmarshal(text, parsed); err != nil {
					return err
				}
				if row = *parsed; len(known) < mostKept {
					known[string(text)] = row
				}
			}
			rows = append(rows, row)
		}
		*list = append([]T{}, rows...)
		_, err := d.ReadToken()
		return err
	})
}

// ids reads a list of numbers without reflection. A fleet's plan has millions.
func ids[T ~int](d *jsontext.Decoder, list *[]T) error {
	if d.PeekKind() != '[' {
		return errors.ErrUnsupported
	}
	text, err := d.ReadValue()
	if err != nil {
		return err
	}
	text = bytes.TrimSpace(text[1 : len(text)-1])
	if *list = make([]T, 0, bytes.Count(text, []byte(","))+1); len(text) == 0 {
		return nil
	}
	for word := range bytes.SplitSeq(text, []byte(",")) {
		id, err := strconv.Atoi(string(bytes.TrimSpace(word)))
		if err != nil {
			return fmt.Errorf("%.40q is not an id", bytes.TrimSpace(word))
		}
		*list = append(*list, T(id))
	}
	return nil
}

// misfit is a value of the wrong type, in JSON that is sound so far.
type misfit struct{ error }

// unmarshal parses the value that was read last.
func (d *planDecoder) unmarshal(text jsontext.Value, into any) error {
	err := json.Unmarshal(text, into, lenient)
	if e, ok := errors.AsType[*json.SemanticError](err); ok {
		line := d.line(d.InputOffset()) - bytes.Count(text[min(int(e.ByteOffset), len(text)):], []byte("\n"))
		return misfitAt(line, d.StackPointer()+e.JSONPointer, e)
	}
	return err
}

func misfitAt(line int, at jsontext.Pointer, e *json.SemanticError) misfit {
	field := strings.Join(slices.DeleteFunc(slices.Collect(at.Tokens()), func(name string) bool {
		return strings.Trim(name, "0123456789") == ""
	}), ".")
	kinds := map[jsontext.Kind]string{'{': "object", '[': "array", '"': "string", '0': "number", 't': "bool", 'f': "bool"}
	if e.Err != nil {
		return misfit{fmt.Errorf("line %d: %.200s: %w", line, field, e.Err)}
	}
	return misfit{fmt.Errorf("line %d: %.200s cannot be a JSON %s", line, field, kinds[e.JSONKind])}
}

// line returns the line of an offset that the decoder has not passed by more than a token.
func (d *planDecoder) line(offset int64) int {
	unread := d.UnreadBuffer()
	unread = unread[min(max(offset-d.InputOffset(), 0), int64(len(unread))):]
	return 1 + d.text.lines - bytes.Count(unread, []byte("\n"))
}

// decode reads the whole text. After a misfit it still learns the plan's version and kind.
func (d *planDecoder) decode() error {
	err := json.UnmarshalDecode(d.Decoder, &d.plan)
	wrong, isWrong := errors.AsType[misfit](err)
	_, unsound := errors.AsType[*jsontext.SyntacticError](err)
	if e, ok := errors.AsType[*json.SemanticError](err); ok && !isWrong && !unsound {
		wrong, isWrong = misfitAt(d.line(e.ByteOffset), e.JSONPointer, e), true
	}
	if isWrong {
		if err = d.skim(); err == nil {
			return wrong
		}
	} else if err == nil {
		if _, err = d.ReadToken(); err == nil {
			return fmt.Errorf("line %d: more follows the plan", d.line(d.InputOffset()))
		} else if errors.Is(err, io.EOF) {
			return nil
		}
	}
	e, unsound := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !unsound:
		return err
	case errors.Is(e.Err, io.ErrUnexpectedEOF):
		return fmt.Errorf("line %d: unexpected end of the text", 1+d.text.lines)
	}
	return fmt.Errorf("line %d: %w", d.line(e.ByteOffset), e.Err)
}

// skim reads on until it has met what identifies the plan.
func (d *planDecoder) skim() error {
	for d.StackDepth() > 0 && (d.plan.FormatVersion == "" || d.plan.Kind == "") {
		token, err := d.ReadToken()
		if err != nil {
			return err
		}
		if _, read := d.StackIndex(min(d.StackDepth(), 1)); d.StackDepth() != 1 || read%2 == 1 || token.Kind() != '"' {
			continue
		}
		switch value := token.String(); d.StackPointer() {
		case "/format_version":
			d.plan.FormatVersion = value
		case "/kind":
			d.plan.Kind = Kind(value)
		}
	}
	return nil
}
