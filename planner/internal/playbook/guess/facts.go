package guess

import (
	"regexp"
	"strings"
)

// notAFact matches, without ansible_, the names that setup never gives: those of
// connections and of the run. One that is undefined is so for certain.
var notAFact = regexp.MustCompile(`^(host|port|user|password|connection|timeout|limit|pipelining|private_key_file|network_os|` +
	`(become|sudo|su|shell|winrm|psrp|paramiko|scp|sftp|loop|failed|parent|role|play|dependent|collection|index|delegated|check|diff|search)(_.*)?|` +
	`ssh_([^h].*|host|host_key_checking)|.*_interpreter|remote_tmp|async_dir|(run|skip)_tags|forks|verbosity|version|config_file|managed)$`)

// Gather notes that facts have been gathered, and which of them are known.
func (h *Host) Gather(known []string) {
	if h.facts == nil {
		h.facts = map[string]bool{}
	}
	for _, name := range known {
		h.facts[strings.TrimPrefix(name, "ansible_")] = true
	}
}

// Unanswered notes the facts that a module may have set, whose result is a guess.
func (h *Host) Unanswered(module, database string, g *Guess) {
	switch short := module[strings.LastIndex(module, ".")+1:]; {
	case short == "package_facts", short == "service_facts":
		h.Set(strings.TrimSuffix(short, "_facts")+"s", Value{Guess: g})
	case short == "getent":
		h.Set("getent_"+database, Value{Guess: g})
	case short == "setup", short == "gather_facts":
		h.Gather(nil)
	case strings.HasSuffix(short, "_facts"), short == "facter", short == "ohai":
		h.Undefined = g
	case short == module:
		h.OwnModule = g
	}
}

// fact judges a read of ansible_NAME, which the host does not have, or of ansible_facts.NAME.
func (l *Ledger) fact(h *Host, path []string) *Guess {
	name, keys := path[0], path[1:]
	gathered := h.facts != nil || l.cachedFacts
	if name == "ansible_facts" {
		switch {
		case len(keys) == 0 && gathered:
			return &Guess{What: "the facts as a whole, of which some are not captured", Supply: "name the one fact that is meant"}
		case len(keys) == 0 || keys[0] == "":
			return nil
		}
		name, keys = keys[0], keys[1:]
	}
	name = strings.TrimPrefix(name, "ansible_")
	// Modules other than setup give their facts no prefix.
	for _, variable := range []string{"ansible_" + name, name} {
		if v := h.values[variable]; v.Guess != nil && (path[0] == "ansible_facts" || variable != name) {
			return v.Field(keys...)
		}
	}
	switch {
	case h.facts[name]:
		return nil
	case notAFact.MatchString(name):
		return nil
	case !gathered, !l.cachedFacts && (name == "packages" || name == "services"):
		return h.Undefined
	}
	return &Guess{What: "the fact ansible_" + name + ", which the capture does not hold", Supply: "add it to the host's facts.json"}
}
