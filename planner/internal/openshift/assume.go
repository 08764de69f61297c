package openshift

import (
	"regexp"
	"strings"
	"sync"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// Stock is a host as the installer leaves it.
type Stock struct {
	Installed *index.Set
	// Exclude is what the excluders have written into yum.conf.
	Exclude []repo.Pattern
}

// stocks holds one Stock for each kind of host.
type stocks struct {
	mu      sync.Mutex
	version string
	made    map[stockKind]*Stock
}

// stockKind is all that a stock install depends on.
type stockKind struct {
	version                      string
	roles                        facts.Roles
	containerized, sdn, crio     bool
	mainExcluder, dockerExcluder bool
}

// assumed returns the version of the stand-ins, or "" if there are none.
func (s *stocks) assumed() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.version
}

var assumedVersion = regexp.MustCompile(`^3\.\d{1,3}(\.\d+)*$`)

// Assume returns a stock install of a version, for a host that has no capture.
// Hosts of one kind share the result, so every call must give the same
// repositories. It must come before the first Run.
func (u *Upgrade) Assume(version, host string, repos []*index.Repository) (*Stock, error) {
	if version = strings.TrimPrefix(version, "v"); !assumedVersion.MatchString(version) {
		return nil, usage("--assume-installed %s: give a version of OpenShift 3, such as 3.9.83", version)
	}
	kind := stockKind{version: version}
	if m := u.byName[host]; m != nil {
		kind = stockKind{version, m.Roles, m.Containerized, m.sdn, m.crio, m.mainExcluderOn, m.dockerExcluderOn}
	}
	u.stocks.mu.Lock()
	defer u.stocks.mu.Unlock()
	if u.stocks.made == nil {
		u.stocks.version, u.stocks.made = version, map[stockKind]*Stock{}
	}
	if u.stocks.made[kind] == nil {
		u.stocks.made[kind] = kind.install(u.Deployment, repos)
	}
	return u.stocks.made[kind], nil
}

func (k stockKind) install(deployment facts.Deployment, repos []*index.Repository) *Stock {
	s := newShelf(deployment.Service(), k.version, repos)
	for _, name := range k.productPackages(s.release) {
		s.addProduct(strings.ReplaceAll(name, "{S}", s.service))
	}
	for _, name := range k.systemPackages(deployment, s.release) {
		s.addSystem(name)
	}
	stock := &Stock{Installed: s.complete()}
	for _, p := range stock.Installed.Packages() {
		stock.Exclude = txn.EditPatterns(stock.Exclude, nil, excludedWords(p.NEVRA()), yumConf)
	}
	return stock
}

// stockPackage is a row of a stock install.
type stockPackage struct {
	names string
	when  bool
}

func wanted(rows ...stockPackage) []string {
	var names []string
	for _, row := range rows {
		if row.when {
			names = append(names, strings.Fields(row.names)...)
		}
	}
	return names
}

func (k stockKind) productPackages(release facts.Release) []string {
	runs := k.roles.Has(facts.Master | facts.Node)
	rpms := runs && (!k.containerized || release >= facts.R310)
	return wanted(
		stockPackage{"{S} {S}-clients {S}-node", rpms},
		stockPackage{"{S}-hyperkube", rpms && release >= facts.R310},
		stockPackage{"{S}-master", rpms && release <= facts.R39 && k.roles.Has(facts.Master)},
		stockPackage{"{S}-sdn-ovs", rpms && release <= facts.R39 && k.sdn},
		stockPackage{"tuned-profiles-{S}-node", rpms && release <= facts.R37},
		stockPackage{"{S}-excluder", runs && k.mainExcluder},
		stockPackage{"{S}-docker-excluder", runs && k.dockerExcluder},
	)
}

// systemPackages are those that the install playbooks ask for by name.
func (k stockKind) systemPackages(deployment facts.Deployment, release facts.Release) []string {
	runs := k.roles.Has(facts.Master | facts.Node)
	return wanted(
		stockPackage{"yum yum-utils chrony iproute iptables iptables-services dbus-python PyYAML", true},
		stockPackage{"python-ipaddress python-dateutil python-docker-py libselinux-python libsemanage-python", true},
		stockPackage{"redhat-release-server", deployment == facts.Enterprise},
		stockPackage{"epel-release", deployment == facts.Origin},
		stockPackage{"docker skopeo atomic dnsmasq NetworkManager bash-completion", runs},
		stockPackage{"openvswitch", runs && k.sdn && !k.containerized && release <= facts.R39},
		stockPackage{"cri-o cri-tools", runs && k.crio},
		stockPackage{"httpd-tools", k.roles.Has(facts.Master)},
		stockPackage{"etcd", k.roles.Has(facts.Etcd)},
	)
}
