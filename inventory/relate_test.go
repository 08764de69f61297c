package inventory_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/repo/index"
)

// offered indexes packages written "NEVRA; requires X; provides Y; ...", one a line.
func offered(t *testing.T, packages string) *index.Index {
	t.Helper()
	text := strings.ReplaceAll(strings.ReplaceAll("\n"+strings.TrimSpace(packages), "\n", "\npackage "), "; ", "\n")
	listing := mustLoadHost(t, hostFiles(t, "-- packages.txt --"+text)).Listing
	return inventory.Relate([]*inventory.Listing{listing}, nil)[listing].Set.Packages()[0].Index()
}

// relateHosts describes the packages of the first of some hosts, a line each.
func relateHosts(t *testing.T, idx *index.Index, lists ...string) string {
	t.Helper()
	var listings []*inventory.Listing
	for _, list := range lists {
		listings = append(listings, mustLoadHost(t, hostFiles(t, "-- packages.txt --\n"+list)).Listing)
	}
	installed := inventory.Relate(listings, []*index.Index{idx})[listings[0]]
	var lines []string
	for _, p := range installed.Set.Packages() {
		line := fmt.Sprint(p, " ", p.Requires())
		if others := append(p.Conflicts(), p.Obsoletes()...); len(others) > 0 {
			line += fmt.Sprint(" against ", others)
		}
		if model, ok := installed.Inferred[p]; ok {
			line += " from " + model.EVR.String()
		} else if p.Index() == idx {
			line += " shared"
		}
		lines = append(lines, line)
	}
	return "\n" + strings.Join(lines, "\n") + fmt.Sprint("\nopaque ", installed.Opaque)
}

func TestRelateFindsTheSameBuild(t *testing.T) {
	idx := offered(t, `
docker-2:1.13-1.x86_64; requires selinux
docker-2:1.13-1.i686
twin-1:1-1.noarch
twin-2:1-1.noarch
app-0:2-1.noarch; requires new`)
	wantPrinted(t, "relations", relateHosts(t, idx,
		"docker-1.13-1.x86_64\napp-1-1.noarch\napp-1-1.noarch\nmystery-1-1.noarch\ntwin-1-1.noarch",
		"package app-0:1-1.noarch\nrequires old\nrequires rpmlib(X) <= 1",
		"mystery.noarch 4:1-1 @base"), `
app-0:1-1.noarch [old]
docker-2:1.13-1.x86_64 [selinux] shared
mystery-4:1-1.noarch []
twin-2:1-1.noarch [] from 2:1-1
opaque [mystery-4:1-1.noarch]`)
}

// The exact links between siblings are what makes yum overshoot a pin, so they must
// survive, while what only the later release requires must not.
func TestRelateInfersFromALaterRelease(t *testing.T) {
	idx := offered(t, `
s-0:3.10.148-1.el7.x86_64
s-0:3.10.149-1.el7.x86_64
s-hyperkube-0:3.10.148-1.el7.x86_64
s-node-0:3.10.148-1.el7.x86_64; requires s = 3.10.148-1.el7; requires s-hyperkube = 3.10.148-1.el7; requires docker >= 2:1.13; requires libz.so.2; obsoletes tuned-s; obsoletes ancient; conflicts docker < 2:1.13
s-sdn-0:3.10.148-1.el7.x86_64; requires s-node = 3.10.148-1.el7; requires /bin/sh
docker-2:1.12-1.x86_64
zlib-0:1-1.x86_64; provides libz.so.1
zlib-0:2-1.x86_64; provides libz.so.2`)
	wantPrinted(t, "relations", relateHosts(t, idx,
		"s-3.9.83-2.el7.x86_64\ns-node-3.9.83-2.el7.x86_64\ns-sdn-3.9.83-2.el7.x86_64\ntuned-s-1-1.noarch\ndocker-1.12-1.x86_64\nzlib-1-1.x86_64"), `
docker-2:1.12-1.x86_64 [] shared
s-0:3.9.83-2.el7.x86_64 [] from 3.10.148-1.el7
s-node-0:3.9.83-2.el7.x86_64 [s = 3.9.83-2.el7 docker zlib] against [ancient] from 3.10.148-1.el7
s-sdn-0:3.9.83-2.el7.x86_64 [s-node = 3.9.83-2.el7 /bin/sh] from 3.10.148-1.el7
tuned-s-0:1-1.noarch []
zlib-0:1-1.x86_64 [] shared
opaque [tuned-s-0:1-1.noarch]`)
}

func TestRelateChoosesTheNearestBuild(t *testing.T) {
	idx := offered(t, "a-1:3.7.1-1.x86_64\na-1:3.7.9-1.x86_64\na-1:3.9.50-1.x86_64\na-1:3.9.60-1.x86_64\na-1:3.8.1-1.i686")
	for installed, want := range map[string]string{
		"a-3.9.10-1.x86_64":  "a-1:3.9.10-1.x86_64 [] from 1:3.9.50-1",
		"a-3.8.1-1.x86_64":   "a-1:3.8.1-1.x86_64 [] from 1:3.7.9-1",
		"a-3.9.55-1.x86_64":  "a-1:3.9.55-1.x86_64 [] from 1:3.9.50-1",
		"a-0:3.7.1-1.x86_64": "a-0:3.7.1-1.x86_64 [] from 1:3.7.1-1",
	} {
		wantMention(t, relateHosts(t, idx, installed), want)
	}
}

func TestCompleteListingsShareOneIndex(t *testing.T) {
	hosts := mustLoadHosts(t, hostFiles(t, `
-- a.txt --
package same-0:1-1.noarch
package rebuilt-0:1-1.noarch
requires x
-- b.txt --
package rebuilt-0:1-1.noarch
requires y
package same-0:1-1.noarch
`), "a", "b")
	related := inventory.Relate([]*inventory.Listing{hosts["a"].Listing, hosts["b"].Listing}, nil)
	a, b := related[hosts["a"].Listing].Set.Packages(), related[hosts["b"].Listing].Set.Packages()
	wantPrinted(t, "sharing", []any{a[1] == b[1], a[0].Requires(), b[0].Requires(), a[0].Index().Len()}, "[true [x] [y] 3]")
}
