package ansible

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

const (
	letters      = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	label        = `[\pL\pN_]([\pL\pN_-]*[\pL\pN])?`
	maxRangeName = 1024
)

var (
	errTooManyHosts = fmt.Errorf("more than the limit of %d hosts", maxHosts)
	errRange        = errors.New("a host range must be [BEGIN:END] or [BEGIN:END:STEP], in numbers or single letters")

	bracketedPort = regexp.MustCompile(`^\[(.+)\]:([0-9]+)$`)
	trailingPort  = regexp.MustCompile(`^((?:[^:\[\]]|\[[^\]]*\])*):([0-9]+)$`)
	nameRange     = regexp.MustCompile(`(?i)\[([a-z]:[a-z]|[0-9]+:[0-9]+)(:[0-9]+)?\]`)
	hexRange      = regexp.MustCompile(`(?i)\[[0-9a-f]+:[0-9a-f]+(:[0-9]+)?\]`)
	// hostname is slow to compile, and a run with no inventory never needs it.
	hostname = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + label + `(\.` + label + `)*$`) })
)

// splitAddress takes the port off a host name or IP address, either of which may have ranges.
// Anything else is returned whole. Without a colon there is nothing to check, and ok is false.
func splitAddress(s string) (address string, port int, ok bool) {
	if !strings.Contains(s, ":") {
		return s, 0, false
	}
	address = s
	for _, form := range []*regexp.Regexp{bracketedPort, trailingPort} {
		if m := form.FindStringSubmatch(address); m != nil {
			address = m[1]
			port, _ = strconv.Atoi(m[2])
		}
	}
	if hostname().MatchString(nameRange.ReplaceAllString(address, "0")) {
		return address, port, true
	}
	if _, err := netip.ParseAddr(hexRange.ReplaceAllString(address, "0")); err == nil {
		return address, port, true
	}
	return s, 0, false
}

// expandRanges returns the names that one with ranges, such as node[01:20], stands for.
func expandRanges(name string) ([]string, error) {
	if len(name) > maxRangeName && strings.Contains(name, "[") {
		return nil, fmt.Errorf("a host name with a range is longer than the limit of %d bytes", maxRangeName)
	}
	names := []string{""}
	for {
		head, rest, found := strings.Cut(name, "[")
		if !found {
			for i := range names {
				names[i] += name
			}
			return names, nil
		}
		bounds, tail, closed := strings.Cut(rest, "]")
		if !closed || strings.Contains(name, "|") || strings.Contains(head, "]") {
			return nil, errRange
		}
		steps, err := rangeSteps(strings.Split(bounds, ":"))
		if err != nil {
			return nil, err
		}
		if len(names)*len(steps) > maxHosts {
			return nil, errTooManyHosts
		}
		longer := make([]string, 0, len(names)*len(steps))
		for _, start := range names {
			for _, step := range steps {
				longer = append(longer, start+head+step)
			}
		}
		names, name = longer, tail
	}
}

func rangeSteps(bounds []string) ([]string, error) {
	if len(bounds) == 2 {
		bounds = append(bounds, "1")
	}
	if len(bounds) != 3 || bounds[1] == "" {
		return nil, errRange
	}
	begin, end, width := cmp.Or(bounds[0], "0"), bounds[1], 0
	if len(begin) > 1 && begin[0] == '0' {
		if width = len(begin); width != len(end) {
			return nil, errors.New("a host range that begins with a zero needs ends of equal length, as in [01:10]")
		}
	}
	step, err := strconv.ParseInt(bounds[2], 10, 32)
	if err != nil || step == 0 {
		return nil, errRange
	}
	if first, last := strings.Index(letters, begin), strings.Index(letters, end); first >= 0 && last >= 0 {
		if first > last {
			return nil, errors.New("a host range must not begin after its end")
		}
		return count(int64(first), int64(last), step, func(i int64) string { return letters[i : i+1] })
	}
	first, errFirst := strconv.ParseInt(begin, 10, 62)
	last, errLast := strconv.ParseInt(end, 10, 62)
	if errFirst != nil || errLast != nil {
		return nil, errRange
	}
	return count(first, last, step, func(i int64) string { return fmt.Sprintf("%0*d", width, i) })
}

// count is Python's range(first, last+1, step), whichever way it runs.
func count(first, last, step int64, spell func(int64) string) ([]string, error) {
	var steps []string
	for i := first; step > 0 && i <= last || step < 0 && i > last+1; i += step {
		if len(steps) == maxHosts {
			return nil, errTooManyHosts
		}
		steps = append(steps, spell(i))
	}
	return steps, nil
}
