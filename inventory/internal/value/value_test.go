package value

import (
	"math"
	"testing"
)

func TestValuesBehaveAsInPython(t *testing.T) {
	for _, c := range []struct {
		v            Value
		text, json   string
		truthy, flag bool
	}{
		{Value{}, "None", "null", false, false},
		{OfBool(true), "True", "true", true, true},
		{OfInt(0), "0", "0", false, false},
		{OfInt(10), "10", "10", true, false},
		{OfFloat(1), "1.0", "1.0", true, true},
		{OfFloat(1e16), "1e+16", "1e+16", true, false},
		{OfFloat(1e-5), "1e-05", "1e-05", true, false},
		{OfFloat(math.Inf(-1)), "-inf", `"-inf"`, true, false},
		{OfString("false"), "false", `"false"`, true, false},
		{OfString("Yes"), "Yes", `"Yes"`, true, true},
		{OfList(nil), "[]", "[]", false, false},
		{Marked(OfList([]Value{OfString("it's\n\a")}), Tuple), `("it's\n\x07",)`, `["it's\n\u0007"]`, true, false},
		{OfMap([]Entry{{OfInt(2), Value{}}, {OfInt(1), Value{}}, {OfInt(2), OfInt(3)}}), "{2: 3, 1: None}", `{"2":3,"1":null}`, true, false},
	} {
		json, _ := c.v.MarshalJSON()
		if c.v.String() != c.text || string(json) != c.json || c.v.Truthy() != c.truthy || c.v.Bool() != c.flag {
			t.Errorf("%s: prints %s, encodes %s, truthy %v, bool %v", c.text, c.v, json, c.v.Truthy(), c.v.Bool())
		}
	}
}
