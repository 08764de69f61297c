package yamldoc

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/updrift/updrift/inventory/internal/value"
)

// The tag is not named, since it is often a password that begins with "!".
var errTag = errors.New("a YAML tag that Ansible does not know; put quotes around a value that begins with ! to make it a string")

// YAML 1.1's plain scalars, as far as PyYAML recognises them.
var (
	yamlInt = regexp.MustCompile(`^[-+]?(0b[01_]+|0x[0-9a-fA-F_]+|0[0-7_]*|[1-9][0-9_]*(:[0-5]?[0-9])*)$`)

	yamlFloat = regexp.MustCompile(`^(([-+]?[0-9][0-9_]*\.|\.[0-9])[0-9_]*([eE][-+][0-9]+)?` +
		`|[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+\.[0-9_]*|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)

	yamlDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
	yamlTime = regexp.MustCompile(`^(\d{4}-\d\d?-\d\d?)(?:[Tt]|[ \t]+)(\d\d?:\d\d:\d\d)(?:\.(\d*))?(?:[ \t]*(Z|([-+])(\d\d?)(:\d\d)?))?$`)
)

func scalar(n *yaml.Node) (value.Value, error) {
	s := n.Value
	switch {
	case n.Style == 0:
		return plain(s)
	case n.Style&yaml.TaggedStyle == 0:
		return value.OfString(s), nil
	}
	switch n.Tag {
	case "!!str", "!!python/unicode":
		return value.OfString(s), nil
	case "!unsafe":
		return value.Marked(value.OfString(s), value.Unsafe), nil
	case "!vault", "!vault-encrypted":
		return value.Marked(value.OfString(s), value.Vaulted), nil
	case "!!null":
		return value.Value{}, nil
	case "!!float":
		return float(s)
	case "!!int":
		return integer(s)
	case "!!bool":
		if v, _ := plain(strings.ToLower(s)); v.Kind() == value.Bool {
			return v, nil
		}
		return value.Value{}, errors.New("the value tagged !!bool is not a boolean")
	case "!!timestamp":
		return plain(s)
	case "!!binary":
		raw, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(s), ""))
		return value.OfString(string(raw)), err
	}
	return value.Value{}, errTag
}

func plain(s string) (value.Value, error) {
	switch s {
	case "", "~", "null", "Null", "NULL":
		return value.Value{}, nil
	case "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON":
		return value.OfBool(true), nil
	case "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF":
		return value.OfBool(false), nil
	case "=", "<<":
		return value.Value{}, fmt.Errorf("a bare %s has a meaning in YAML; put it in quotes", s)
	}
	switch {
	case !strings.Contains("0123456789+-.", s[:1]) || len(s) > value.MaxDigits:
	case yamlInt.MatchString(s):
		return integer(s)
	case yamlFloat.MatchString(s):
		return float(s)
	case yamlDate.MatchString(s):
		return date(time.DateOnly, s, "")
	case yamlTime.MatchString(s):
		return timestamp(yamlTime.FindStringSubmatch(s))
	}
	return value.OfString(s), nil
}

var errNumber = errors.New("the value is taken for a number but is not one; put it in quotes")

func unsigned(s string) (digits string, negative bool) {
	return strings.TrimLeft(strings.ReplaceAll(s, "_", ""), "+-"), strings.HasPrefix(s, "-")
}

// integer also reads base 60, in which 22:22 is 1342.
func integer(s string) (value.Value, error) {
	digits, negative := unsigned(s)
	if len(digits) > value.MaxDigits {
		return value.Value{}, errNumber
	}
	n, base := new(big.Int), 0
	for part := range strings.SplitSeq(digits, ":") {
		place, ok := new(big.Int).SetString(part, base)
		if !ok {
			return value.Value{}, errNumber
		}
		n.Add(n.Mul(n, big.NewInt(60)), place)
		base = 10
	}
	if negative {
		n.Neg(n)
	}
	return value.OfBig(n), nil
}

func float(s string) (value.Value, error) {
	digits, negative := unsigned(strings.NewReplacer(".inf", "inf", ".nan", "nan").Replace(strings.ToLower(s)))
	f := 0.0
	for part := range strings.SplitSeq(digits, ":") {
		place, err := strconv.ParseFloat(part, 64)
		if err != nil && !math.IsInf(place, 0) {
			return value.Value{}, errNumber
		}
		f = f*60 + place
	}
	if negative {
		f = -f
	}
	return value.OfFloat(f), nil
}

func timestamp(m []string) (value.Value, error) {
	day, clock, fraction, zone, sign, hours, minutes := m[1], m[2], m[3], m[4], m[5], m[6], m[7]
	suffix := ""
	if micro := (fraction + "000000")[:6]; micro != "000000" {
		suffix = "." + micro
	}
	switch {
	case zone == "Z":
		suffix += "+00:00"
	case zone != "":
		suffix += fmt.Sprintf("%s%02s%s", sign, hours, (minutes + ":00")[:3])
	}
	return date("2006-1-2 15:04:05", day+" "+clock, suffix)
}

func date(layout, s, suffix string) (value.Value, error) {
	t, err := time.Parse(layout, s)
	if err != nil {
		return value.Value{}, errors.New("the value is taken for a date but is not one; put it in quotes")
	}
	if layout != time.DateOnly {
		s = t.Format(time.DateTime) + suffix
	}
	return value.Marked(value.OfString(s), value.Date), nil
}
