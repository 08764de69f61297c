package fetch

import (
	"bufio"
	"fmt"
	"io"
	"net/url"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadLogins reads lines of the form https://USER:PASSWORD@HOST[:PORT], as Git's
// credential store writes them. Errors give name and line, never the text.
func ReadLogins(name string, r io.Reader) ([]Login, error) {
	var logins []Login
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	number := 1
	for ; lines.Scan(); number++ {
		line := strings.TrimSpace(lines.Text())
		if line == "" || line[0] == '#' {
			continue
		}
		u, err := url.Parse(line)
		if err != nil || u.User == nil || u.Hostname() == "" || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "" {
			return nil, fmt.Errorf("%s:%d: write https://USER:PASSWORD@HOST[:PORT], with no path, and special characters as %%XX", name, number)
		}
		logins = append(logins, Login{ServerOf(u), u.User})
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", name, number, err)
	}
	return logins, nil
}
