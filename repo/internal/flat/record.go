package flat

import (
	"fmt"
	"reflect"
)

// Record holds any value made of strings, unsigned numbers, booleans, structs and
// slices, in a form that the cache can keep. Unlike with gob, reading it back copies no text.
type Record struct {
	strings Strings
	words   []uint32
}

// NewRecord stores a value.
func NewRecord[T any](value T) *Record {
	r := new(Record)
	r.put(reflect.ValueOf(value))
	return r
}

// ValueOf returns what NewRecord stored, which must have been a T.
func ValueOf[T any](r *Record) (value T) {
	r.get(reflect.ValueOf(&value).Elem(), r.words)
	return value
}

// Layout spells the shape of a T, so that a Record is never read back as another.
func Layout[T any]() string { return layout(reflect.TypeFor[T]()) }

func layout(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Slice:
		return "[]" + layout(t.Elem())
	case reflect.Struct:
		var fields []string
		for field := range t.Fields() {
			fields = append(fields, field.Name+" "+layout(field.Type))
		}
		return fmt.Sprint(fields)
	default:
		return t.Kind().String()
	}
}

func (r *Record) each(im *image) {
	r.strings.each(im)
	array(im, &r.words)
}

func (r *Record) put(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		r.words = append(r.words, uint32(r.strings.Add(v.String())))
	case reflect.Bool:
		if r.words = append(r.words, 0); v.Bool() {
			r.words[len(r.words)-1] = 1
		}
	case reflect.Struct:
		for i := range v.NumField() {
			r.put(v.Field(i))
		}
	case reflect.Slice:
		r.words = append(r.words, uint32(v.Len()))
		for i := range v.Len() {
			r.put(v.Index(i))
		}
	default:
		r.words = append(r.words, uint32(v.Uint()>>32), uint32(v.Uint()))
	}
}

// get fills v from the start of words, and returns the rest.
func (r *Record) get(v reflect.Value, words []uint32) []uint32 {
	switch v.Kind() {
	case reflect.String:
		v.SetString(r.strings.At(Str(words[0])))
		return words[1:]
	case reflect.Bool:
		v.SetBool(words[0] != 0)
		return words[1:]
	case reflect.Struct:
		for i := range v.NumField() {
			words = r.get(v.Field(i), words)
		}
		return words
	case reflect.Slice:
		n := int(words[0])
		if words = words[1:]; n > 0 {
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		for i := range n {
			words = r.get(v.Index(i), words)
		}
		return words
	default:
		v.SetUint(uint64(words[0])<<32 | uint64(words[1]))
		return words[2:]
	}
}
