package yamldoc

import (
	"encoding/json"
	"math/big"
	"strconv"
	"strings"

	"github.com/updrift/updrift/inventory/internal/value"
)

// jsonReader walks the tokens of valid JSON, to keep the order of keys and their lines.
type jsonReader struct {
	name, source string
	decoder      *json.Decoder
	offset, line int
	values       int
}

func parseJSON(name, source string) (value.Value, error) {
	r := &jsonReader{name: name, source: source, decoder: json.NewDecoder(strings.NewReader(source)), line: 1}
	r.decoder.UseNumber()
	return r.read(0)
}

func (r *jsonReader) read(depth int) (value.Value, error) {
	token, err := r.decoder.Token()
	if err != nil {
		return value.Value{}, Errorf(r.name, r.line, "not valid JSON")
	}
	end := int(r.decoder.InputOffset())
	consumed := r.source[r.offset:end]
	r.offset, r.line = end, r.line+strings.Count(consumed, "\n")
	if r.values++; r.values > maxValues {
		return value.Value{}, Errorf(r.name, r.line, "%w of %d values", ErrLimit, maxValues)
	}
	var v value.Value
	switch t := token.(type) {
	case json.Delim:
		line := r.line
		v, err = r.collection(t, depth+1)
		return value.Written(v, line, ""), err
	case string:
		v = value.OfString(t)
	case bool:
		v = value.OfBool(t)
	case json.Number:
		v = jsonNumber(string(t))
	}
	return value.Written(v, r.line, strings.TrimLeft(consumed, " \t\r\n,:")), nil
}

func jsonNumber(s string) value.Value {
	if len(s) <= value.MaxDigits {
		if n, ok := new(big.Int).SetString(s, 10); ok {
			return value.OfBig(n)
		}
	}
	f, _ := strconv.ParseFloat(s, 64) // out of range is infinite, as in Python
	return value.OfFloat(f)
}

func (r *jsonReader) collection(open json.Delim, depth int) (value.Value, error) {
	if depth > value.MaxDepth {
		return value.Value{}, tooDeep(r.name, r.line)
	}
	var items []value.Value
	for r.decoder.More() {
		item, err := r.read(depth)
		if err != nil {
			return item, err
		}
		items = append(items, item)
	}
	if _, err := r.decoder.Token(); err != nil || open == '[' {
		return value.OfList(items), err
	}
	entries := make([]value.Entry, len(items)/2)
	for i := range entries {
		key, v := items[2*i], items[2*i+1]
		switch {
		case key.String() == "__ansible_vault":
			return value.Marked(value.OfString(v.String()), value.Vaulted), nil
		case key.String() == "__ansible_unsafe":
			return value.MarkedUnsafe(v), nil
		}
		entries[i] = value.Entry{Key: key, Value: v}
	}
	return value.OfMap(entries), nil
}
