package plan

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

var plainWord = regexp.MustCompile(`^[A-Za-z0-9_./:=,+@%-]+$`)

// Shell quotes words for a POSIX shell. Single quotes read better in a ticket
// than a backslash before every special character.
func Shell(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// ShellLines returns a line for a shell for each of a manager's commands.
func ShellLines(m Manager, commands [][]string) []string {
	var lines []string
	for _, args := range commands {
		lines = append(lines, Shell(append([]string{string(m), "-y"}, args...)...))
	}
	return lines
}

// Play returns an Ansible playbook of one play that runs shell commands on some
// hosts. It uses raw, since current Ansible cannot run modules on EL7, and
// marks the commands unsafe so that Ansible takes none of them for a template.
// There is none where Ansible might read a name as a pattern, and so reach
// other hosts, or cannot split a command.
func Play(hosts, commands []string) string {
	if slices.ContainsFunc(hosts, isPattern) || slices.ContainsFunc(commands, jinjaMark.MatchString) {
		return ""
	}
	type task struct {
		Raw yaml.Node `yaml:"raw"`
	}
	play := struct {
		Hosts       []string `yaml:"hosts,flow"`
		Become      bool     `yaml:"become"`
		GatherFacts bool     `yaml:"gather_facts"`
		Tasks       []task   `yaml:"tasks"`
	}{Hosts: hosts, Become: true}
	for _, command := range commands {
		play.Tasks = append(play.Tasks, task{yaml.Node{Kind: yaml.ScalarNode, Tag: "!unsafe", Style: yaml.LiteralStyle, Value: command}})
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode([]any{play}) // strings cannot fail to encode
	return text.String()
}

var (
	plainHost = regexp.MustCompile(`^\w[\w.-]*$`)
	jinjaMark = regexp.MustCompile(`\{[{%#]`)
)

func isPattern(host string) bool {
	address, err := netip.ParseAddr(host)
	return !plainHost.MatchString(host) && (err != nil || address.Zone() != "")
}
