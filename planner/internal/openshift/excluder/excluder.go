// Package excluder knows the two packages whose scripts hide OpenShift and later
// dockers from yum, by adding words to the exclude= line of yum.conf.
package excluder

import (
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// What follows the product in each package's name.
const (
	Docker = "-docker-excluder"
	Main   = "-excluder"
)

// File is the file that the excluders edit.
const File = "/etc/yum.conf"

// Words returns what a build's script writes, or nil if it is no excluder.
func Words(n index.NEVRA) []string {
	release := facts.ReleaseOf(n.Version)
	for _, service := range []string{facts.Enterprise.Service(), facts.Origin.Service()} {
		switch n.Name {
		case service + Docker:
			return dockerWords(release)
		case service + Main:
			return strings.Fields(strings.ReplaceAll(mainWords(release), "{S}", service))
		}
	}
	return nil
}

func dockerWords(release facts.Release) []string {
	words := []string{"docker*1.13*", "docker*1.14*", "docker*1.15*", "docker*1.16*", "docker*1.17*", "docker*1.18*", "docker*1.19*", "docker*1.20*"}
	if release > facts.R37 {
		return words[1:]
	}
	return words
}

func mainWords(release facts.Release) string {
	const always = "{S} {S}-clients {S}-clients-redistributable {S}-master {S}-node {S}-pod {S}-recycle {S}-tests "
	switch {
	case release <= facts.R37:
		return always + "{S}-sdn-ovs {S}-dockerregistry tuned-profiles-{S}-node"
	case release <= facts.R310:
		return always + "{S}-sdn-ovs"
	}
	return always + "{S}-hyperkube"
}

// Scriptlets is what the excluders' packages do to yum.conf: the old script's
// words go, and the new script is switched on. It suits replay.Options.
func Scriptlets(c txn.Change) (remove, add []string) {
	if !c.From.IsZero() {
		remove = Words(c.From.NEVRA())
	}
	if !c.To.IsZero() {
		add = Words(c.To.NEVRA())
	}
	return remove, add
}
