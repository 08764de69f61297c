package playbook

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/updrift/updrift/inventory/internal/secret"
	"github.com/updrift/updrift/inventory/internal/value"
)

// shortestSecret keeps a vault's "yes" or 22 from blanking those words everywhere.
const shortestSecret = 5

// Secrets are the values that a run has taken from vaults, or has kept out of its log.
type Secrets struct {
	vaulted map[string]bool
	// used are those that a module was given.
	used map[string]bool
}

// opened notes what a vault holds: a value, or a file of variables.
func (s *Secrets) opened(text string) {
	if s.vaulted == nil {
		s.vaulted = map[string]bool{}
	}
	var document any
	_ = yaml.Unmarshal([]byte(text), &document)
	for _, leaf := range append(leaves(document), text) {
		if leaf = strings.TrimSpace(leaf); len(leaf) >= shortestSecret {
			s.vaulted[leaf] = true
		}
	}
}

// notice notes the secrets among a module's arguments.
func (s *Secrets) notice(c Call) {
	if s.used == nil {
		s.used = map[string]bool{}
	}
	texts := slices.Collect(maps.Values(c.Source))
	for name, encoded := range c.Args {
		var arg any
		_ = json.Unmarshal(encoded, &arg)
		words := leaves(arg)
		texts = append(texts, words...)
		for _, word := range strings.Fields(strings.Join(words, " ")) {
			if option, value, ok := strings.Cut(word, "="); ok && (c.NoLog || secret.Named(option)) && !strings.Contains(option, "://") {
				s.use(value)
			} else if secret.Named(name) || c.NoLog && !plainWord(word) {
				s.use(word)
			}
		}
	}
	for vaulted := range s.vaulted {
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, vaulted) }) {
			s.use(vaulted)
		}
	}
}

// plainWord reports whether a word is an option, or one that commands and reports have anyway.
func plainWord(word string) bool {
	return strings.HasPrefix(word, "-") || slices.Contains(strings.Fields(
		"present absent latest installed removed install update upgrade remove downgrade erase enabled disabled false started stopped restarted"), word)
}

func (s *Secrets) use(word string) {
	if word = strings.Trim(word, `"'`); len(word) >= shortestSecret {
		s.used[word] = true
	}
}

func leaves(v any) []string {
	var found []string
	switch v := v.(type) {
	case string:
		return []string{v}
	case []any:
		for _, item := range v {
			found = append(found, leaves(item)...)
		}
	case map[string]any:
		return leaves(slices.Collect(maps.Values(v)))
	}
	return found
}

// Hider returns a function that hides the secrets which modules were given.
// It spares those that are public anyway, such as a version that a repository offers.
func (s Secrets) Hider(public func(string) bool) func(string) string {
	return hider(slices.DeleteFunc(slices.Collect(maps.Keys(s.used)), public))
}

// hideAll hides in a message of Ansible's every secret, and all that looks like one.
func (s Secrets) hideAll(message string) string {
	words := strings.Split(hider(slices.AppendSeq(slices.Collect(maps.Keys(s.used)), maps.Keys(s.vaulted)))(message), " ")
	for i, word := range words {
		if masked, found := secret.Mask("", value.OfString(word)); found && !strings.HasSuffix(word, "=VALUE") {
			words[i] = masked.String()
		}
	}
	return strings.Join(words, " ")
}

func hider(secrets []string) func(string) string {
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	for _, text := range secrets {
		pairs = append(pairs, text, secret.Hidden)
	}
	return strings.NewReplacer(pairs...).Replace
}
