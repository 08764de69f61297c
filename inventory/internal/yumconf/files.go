package yumconf

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/internal/hostfs"
	"github.com/updrift/updrift/repo"
)

// standardFiles are all that yum reads on nearly every host.
func standardFiles() []string {
	return []string{
		mainFile, "/etc/yum/yum.conf", "/etc/yum.repos.d/*.repo", "/etc/yum/repos.d/*.repo", "/etc/yum/vars/*",
		"/etc/yum/protected.d/*.conf", "/etc/yum/pluginconf.d/*.conf", "/etc/yum/pluginconf.d/*.list",
	}
}

func isStandard(name string) bool {
	base := path.Base(name)
	return !strings.HasPrefix(base, ".") && slices.ContainsFunc(standardFiles(), func(pattern string) bool {
		ok, _ := path.Match(pattern, name)
		return ok
	})
}

// Fingerprint sums the standard files. Hosts with the same sum and the same Facts have
// the same Settings, unless those are Unusual, but for the names of their client
// certificates, which subscription-manager makes different on every host.
func Fingerprint(tree *hostfs.Tree) (sum [sha256.Size]byte) {
	digest := sha256.New()
	h := bufio.NewWriterSize(digest, 1024)
	for _, pattern := range standardFiles() {
		files, err := tree.Glob(pattern)
		if err != nil {
			fmt.Fprintf(h, "%v\x00", err)
		}
		for _, file := range files {
			content, err := tree.Text(file)
			fmt.Fprintf(h, "\x00%s %t %v\x00", file, tree.IsLink(file), err)
			for found := true; found; {
				var before string
				before, content, found = strings.Cut(content, "\nsslclient")
				_, _ = h.WriteString(before) // a hash takes anything
				_ = h.WriteByte(0)
				content = content[max(strings.IndexByte(content, '\n'), 0):]
			}
		}
	}
	fmt.Fprint(h, tree.Exists(rhnRegistration))
	_ = h.Flush()
	digest.Sum(sum[:0])
	return sum
}

func (r *reader) touch(name string) { r.Unusual = r.Unusual || !isStandard(name) }

func (r *reader) exists(name string) bool {
	r.touch(name)
	return r.tree.Exists(name)
}

func (r *reader) glob(pattern string) ([]string, error) {
	r.touch(pattern)
	files, err := r.tree.Glob(pattern)
	return files, r.unlessDangling(pattern, err)
}

func (r *reader) text(name string) (string, error) {
	r.touch(name)
	content, err := r.tree.Text(name)
	return content, r.unlessDangling(name, err)
}

func (r *reader) unlessDangling(name string, err error) error {
	if errors.Is(err, hostfs.ErrDangling) {
		r.gap(name, "%v", err)
		return nil
	}
	return err
}

// significantLines returns a file's lines, less comments and blank ones.
func (r *reader) significantLines(name string) ([]repo.Pattern, error) {
	content, err := r.text(name)
	var lines []repo.Pattern
	at := repo.Position{File: name}
	for line := range strings.Lines(content) {
		at.Line++
		if r.lines++; r.lines > maxLines {
			return nil, fmt.Errorf("%s: yum's configuration is longer than the limit of %d lines", at, maxLines)
		}
		if trimmed := strings.TrimSpace(line); trimmed != "" && trimmed[0] != '#' {
			r.checkBlanks(line, at)
			lines = append(lines, repo.Pattern{Text: trimmed, At: at})
		}
	}
	return lines, err
}
