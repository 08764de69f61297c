// Package assumed builds the stock installs that stand in for hosts with no capture.
package assumed

import (
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/excluder"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// Install is a host as the installer leaves it.
type Install struct {
	Installed *index.Set
	// Exclude is what the excluders have written into yum.conf.
	Exclude []repo.Pattern
	Holes   []Hole
}

// Hole is a need of a package taken from the repositories, which they cannot
// meet. A real host that lacked the package would fail to install it.
type Hole struct {
	Package index.NEVRA
	Need    index.Capability
}

// Arch is the architecture of every assumed host: the one for which yum is modelled.
const Arch = "x86_64"

// OtherArch returns the architecture of repositories that have a product's
// packages for it and not for Arch, or "".
func OtherArch(service string, repos []*index.Repository) string {
	other := ""
	for _, r := range repos {
		for _, p := range r.Index().Named(service + "-node") {
			if p.Arch() == Arch {
				return ""
			}
			if p.Arch() != "noarch" && p.Arch() != "src" {
				other = p.Arch()
			}
		}
	}
	return other
}

// Installs makes stock installs from some repositories, one for each kind of host.
type Installs struct {
	deployment facts.Deployment
	repos      []*index.Repository
	made       map[hostKind]*Install
}

// hostKind is all that a stock install depends on.
type hostKind struct {
	version                      string
	roles                        facts.Roles
	containerized, sdn, crio     bool
	mainExcluder, dockerExcluder bool
}

// New returns a maker of one product's installs.
func New(deployment facts.Deployment, repos []*index.Repository) *Installs {
	return &Installs{deployment, repos, map[hostKind]*Install{}}
}

// Of returns the install of a version for a host. Hosts of one kind share it.
func (all *Installs) Of(h *facts.Host, version string) *Install {
	kind := hostKind{version, h.Roles, h.Containerized, h.SDN, h.CRIO, h.Excluder, h.DockerExcluder}
	if all.made[kind] == nil {
		all.made[kind] = kind.install(all.deployment, all.repos)
	}
	return all.made[kind]
}

func (k hostKind) install(deployment facts.Deployment, repos []*index.Repository) *Install {
	s := newBuilder(deployment.Service(), k.version, repos)
	for _, name := range k.productPackages(s.release) {
		s.addProduct(strings.ReplaceAll(name, "{S}", s.service))
	}
	for _, name := range k.systemPackages(deployment, s.release) {
		s.addSystem(name)
	}
	stock := &Install{Installed: s.complete(), Holes: s.holes}
	for _, p := range stock.Installed.Packages() {
		stock.Exclude = txn.EditPatterns(stock.Exclude, nil, excluder.Words(p.NEVRA()), excluder.File)
	}
	return stock
}

// row names packages that are wanted on a condition.
type row struct {
	names string
	when  bool
}

func wanted(rows ...row) []string {
	var names []string
	for _, r := range rows {
		if r.when {
			names = append(names, strings.Fields(r.names)...)
		}
	}
	return names
}

func (k hostKind) productPackages(release facts.Release) []string {
	runs := k.roles.Has(facts.Master | facts.Node)
	rpms := runs && (!k.containerized || release >= facts.R310)
	return wanted(
		row{"{S} {S}-clients {S}-node", rpms},
		row{"{S}-hyperkube", rpms && release >= facts.R310},
		row{"{S}-master", rpms && release <= facts.R39 && k.roles.Has(facts.Master)},
		row{"{S}-sdn-ovs", rpms && release <= facts.R39 && k.sdn},
		row{"tuned-profiles-{S}-node", rpms && release <= facts.R37},
		row{"{S}-excluder", runs && k.mainExcluder},
		row{"{S}-docker-excluder", runs && k.dockerExcluder},
	)
}

// systemPackages are those that the install playbooks ask for by name.
func (k hostKind) systemPackages(deployment facts.Deployment, release facts.Release) []string {
	runs := k.roles.Has(facts.Master | facts.Node)
	return wanted(
		row{"yum yum-utils chrony iproute iptables iptables-services dbus-python PyYAML", true},
		row{"python-ipaddress python-dateutil python-docker-py libselinux-python libsemanage-python", true},
		row{"redhat-release-server", deployment == facts.Enterprise},
		row{"epel-release", deployment == facts.Origin},
		row{"docker skopeo atomic dnsmasq NetworkManager bash-completion", runs},
		row{"openvswitch", runs && k.sdn && !k.containerized && release <= facts.R39},
		row{"cri-o cri-tools", runs && k.crio},
		row{"httpd-tools", k.roles.Has(facts.Master)},
		row{"etcd", k.roles.Has(facts.Etcd)},
	)
}
