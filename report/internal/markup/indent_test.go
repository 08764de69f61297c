package markup

import (
	"bytes"
	"encoding/json"
	"testing"
)

func FuzzIndentAgainstEncodingJSON(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e3,{"b":null}],"":{},"c":[[]]}`, `["\\","\\\"","a:n,{[\"]}"]`, `true`, `"x"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var document any
		if json.Unmarshal([]byte(text), &document) != nil {
			return
		}
		var got, want bytes.Buffer
		e := json.NewEncoder(&want)
		e.SetEscapeHTML(false)
		e.SetIndent("", "  ")
		if err := e.Encode(document); err != nil {
			t.Fatal(err)
		}
		if err := JSON(&got, document, KeepNulls); err != nil || !bytes.Equal(got.Bytes(), appendEscaped(nil, want.Bytes())) {
			t.Errorf("got %s, %v; want %s", &got, err, &want)
		}
	})
}
