package pkglist

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const maxJSON = 32 << 20

// opensJSON recognises a JSON document, bare or after Ansible's "host | SUCCESS =>".
func opensJSON(line string) bool {
	return line[0] == '{' || line == "[" || strings.HasPrefix(line, "[{") || strings.Contains(line, " => {")
}

// json reads the packages in a JSON document: all of package_facts, or one line of
// Insights' installed-rpms. from is the text from the start of line.
func (p *parser) json(line, from string) error {
	if _, after, ok := strings.Cut(line, " => {"); ok && line[0] != '{' && line[0] != '[' {
		line = "{" + after
	}
	oneLine := !strings.HasSuffix(line, "{") && !strings.HasSuffix(line, "[") && !strings.HasSuffix(line, ",")
	source := line
	if !oneLine {
		source = from[strings.Index(from, line):]
	}
	decoder := json.NewDecoder(strings.NewReader(source[:min(len(source), maxJSON)]))
	decoder.UseNumber()
	var document any
	if err := decoder.Decode(&document); err != nil && oneLine {
		p.fault("the JSON is damaged or cut off")
		return nil
	} else if err != nil {
		return fmt.Errorf("the JSON that starts here is damaged, cut off or over %d MiB: %w", maxJSON>>20, err)
	}
	before := len(p.Entries)
	p.walk(document)
	if added := len(p.Entries) - before; added > 1 && before > 1 {
		return errors.New("a second list of packages starts here; give each host a file of its own")
	}
	if end := int(decoder.InputOffset()); !oneLine {
		p.line += strings.Count(source[:end], "\n")
		_, p.rest, _ = strings.Cut(source[end:], "\n")
	} else if strings.Contains(source[end:], "{") {
		p.fault("more JSON follows on the same line")
	}
	return nil
}

// walk finds the objects that describe a package, however Ansible wrapped them.
func (p *parser) walk(v any) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			p.walk(item)
		}
	case map[string]any:
		if name, ok := v["name"].(string); ok && v["version"] != nil || v["release"] != nil && v["arch"] != nil {
			p.object(name, v)
			return
		}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			p.walk(v[key])
		}
	}
}

func (p *parser) object(name string, o map[string]any) {
	field := func(key string) string {
		if o[key] == nil {
			return ""
		}
		return fmt.Sprint(o[key])
	}
	// The yum module's list= marks what is not installed.
	if name == signingKey || cmp.Or(field("source"), "rpm") != "rpm" || field("yumstate") == "available" {
		return
	}
	_, epochKnown := o["epoch"]
	epoch := cmp.Or(strings.TrimPrefix(field("epoch"), "None"), "0")
	if !p.nevra(name+"-"+epoch+":"+field("version")+"-"+field("release")+"."+field("arch"), epochKnown) {
		p.fault("%.160q lacks a valid name, epoch, version, release or architecture", name)
	}
}
