package fixes

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/updrift/updrift/planner/plan"
)

// playbook returns an Ansible playbook that runs an action's commands on its
// hosts. It uses raw, since current Ansible cannot run modules on EL7, and
// marks the commands unsafe so that Ansible takes none of them for a template.
// There is none where Ansible might read a name as a pattern, and so reach
// other hosts, or cannot split a command.
func playbook(a plan.FixAction) string {
	if slices.ContainsFunc(a.Hosts, isPattern) || slices.ContainsFunc(a.Commands, jinjaMark.MatchString) {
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
	}{Hosts: a.Hosts, Become: true}
	for _, command := range a.Commands {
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
