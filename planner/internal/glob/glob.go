// Package glob matches the shell patterns that package managers take.
package glob

import "strings"

// Is reports whether a text is a pattern, and not only itself.
func Is(s string) bool {
	open := strings.IndexByte(s, '[')
	return strings.ContainsAny(s, "*?") || open >= 0 && strings.LastIndexByte(s, ']') > open+1
}

// HasWildcard is looser than Is: a bracket counts although nothing closes it, as for dnf.
func HasWildcard(s string) bool { return strings.ContainsAny(s, "*?[") }

// Match is Python's fnmatch, which unlike path.Match lets * cross a slash,
// negates a class with "!", and has no escapes.
func Match(pattern, text string) bool {
	afterStar, resume := -1, 0
	for p, t := 0, 0; p < len(pattern) || t < len(text); {
		if p < len(pattern) && pattern[p] == '*' {
			p++
			afterStar, resume = p, t
			continue
		}
		if p < len(pattern) && t < len(text) {
			if width, ok := matchOne(pattern[p:], text[t]); ok {
				p, t = p+width, t+1
				continue
			}
		}
		if afterStar < 0 || resume == len(text) {
			return false
		}
		resume++
		p, t = afterStar, resume
	}
	return true
}

// matchOne holds c against the pattern's first element, whose width it returns.
func matchOne(pattern string, c byte) (width int, ok bool) {
	if pattern[0] != '[' {
		return 1, pattern[0] == '?' || pattern[0] == c
	}
	class, negated := strings.CutPrefix(pattern[1:], "!")
	end := strings.IndexByte(class[min(1, len(class)):], ']') + 1 // a leading "]" is a member
	if end == 0 {
		return 1, c == '['
	}
	for i := 0; i < end; i++ {
		low, high := class[i], class[i]
		if i+2 < end && class[i+1] == '-' {
			high, i = class[i+2], i+2
		}
		ok = ok || low <= c && c <= high
	}
	return len(pattern) - len(class) + end + 1, ok != negated
}
