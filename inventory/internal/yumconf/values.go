package yumconf

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/updrift/updrift/repo"
)

// values types the options of one section, and keeps the first error.
type values struct {
	r *reader
	*section
	err error
}

func (v *values) fail(key, want string) {
	v.err = cmp.Or(v.err, fmt.Errorf("%s: %s must be %s", v.where(key), key, want))
}

func (v *values) where(key string) repo.Position {
	if o, ok := v.get(key); ok {
		return o[0].At
	}
	return repo.Position{File: mainFile}
}

func (v *values) str(key, fallback string) string {
	if o, ok := v.get(key); ok {
		return o.text()
	}
	return fallback
}

func (v *values) boolean(key string, fallback bool) bool {
	switch strings.ToLower(v.str(key, strconv.FormatBool(fallback))) {
	case "1", "yes", "true":
		return true
	case "0", "no", "false":
		return false
	}
	v.fail(key, "0, 1, yes, no, true or false")
	return fallback
}

func (v *values) integer(key string, fallback int) int {
	n, err := strconv.Atoi(v.str(key, strconv.Itoa(fallback)))
	if err != nil {
		v.fail(key, "a whole number")
		return fallback
	}
	return n
}

// words splits a list at blanks and commas. "glob:PATTERN" stands for the words of
// the files that match.
func (v *values) words(key, fallback string) []repo.Pattern {
	if v.r.words > maxWords {
		return nil // Read refuses the whole
	}
	o, ok := v.get(key)
	if !ok {
		o = option{{Text: fallback}}
	}
	var words []repo.Pattern
	for _, word := range split(o) {
		if v.r.words+len(words) > maxWords {
			break
		}
		pattern, isGlob := strings.CutPrefix(word.Text, "glob:")
		if strings.Contains(word.Text, "%(") || isGlob && strings.ContainsAny(path.Dir(pattern), "*?[") {
			v.r.gap(key, "%s: %s uses a form of expansion that is not modelled", word.At, key)
		}
		if !isGlob {
			words = append(words, word)
			continue
		}
		files, err := v.r.glob(pattern)
		v.err = cmp.Or(v.err, err)
		if ok && len(files) == 0 && !isStandard(pattern) {
			v.r.note("%s: %s reads %s, and no such file was captured", word.At, key, pattern)
		}
		for _, file := range files {
			lines, err := v.r.significantLines(file)
			words, v.err = append(words, split(lines)...), cmp.Or(v.err, err)
			if v.r.words+len(words) > maxWords {
				break
			}
		}
	}
	v.r.words += len(words)
	return words
}

func (v *values) strings(key, fallback string) []string {
	var texts []string
	for _, word := range v.words(key, fallback) {
		texts = append(texts, word.Text)
	}
	return texts
}

func split(lines []repo.Pattern) []repo.Pattern {
	var words []repo.Pattern
	for _, line := range lines {
		for word := range strings.FieldsSeq(strings.ReplaceAll(line.Text, ",", " ")) {
			if words = append(words, repo.Pattern{Text: word, At: line.At}); len(words) > maxWords {
				return words
			}
		}
	}
	return words
}

// urls reads a list of addresses, which yum lets be quoted.
func (v *values) urls(key string) []repo.URL {
	texts := v.strings(key, "")
	if joined := strings.Join(texts, " "); strings.ContainsAny(joined, `"'`) {
		var err error
		if texts, err = shellquote.Split(joined); err != nil {
			v.fail(key, "a list of URLs, with every quote closed")
		}
	}
	var urls []repo.URL
	for _, text := range texts {
		urls = append(urls, v.checked(key, strings.ReplaceAll(text, " ", "%20")))
	}
	return urls
}

func (v *values) url(key string) repo.URL {
	if text := v.str(key, ""); text != "" {
		return v.checked(key, text)
	}
	return repo.URL{}
}

func (v *values) checked(key, text string) repo.URL {
	switch scheme, _, _ := strings.Cut(strings.ToLower(text), ":"); scheme {
	case "http", "https", "ftp", "file":
	default:
		v.fail(key, "an http, https, ftp or file URL")
	}
	return repo.NewURL(text)
}
