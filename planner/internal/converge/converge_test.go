package converge

import (
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/dnf"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn/txntest"
	"github.com/updrift/updrift/planner/internal/yum"
)

// Each case runs a command, and wants the way back.
func TestWayBack(t *testing.T) {
	for name, c := range map[string]struct {
		host, command string
		// The verbs of the way under each manager, and what it leaves.
		yum, dnf, missing, extra string
	}{
		"an update with a new dependency": {
			host:    "installed app-1-1\navailable app-1-1; app-2-1 requires lib; lib-1-1",
			command: "update", yum: "downgrade remove", dnf: "install remove",
		},
		"an update that dropped a dependency": {
			host:    "installed app-1-1 requires old; old-1-1\navailable app-1-1 requires old; old-1-1; app-2-1 obsoletes old",
			command: "upgrade", yum: "downgrade", dnf: "install",
		},
		"a removal that takes another along": {
			host:    "installed app-1-1 requires lib; lib-1-1\navailable app-1-1 requires lib; app-2-1; lib-1-1",
			command: "remove lib", yum: "install", dnf: "install",
		},
		"an obsoleted package": {
			host:    "installed old-1-1; user-1-1 requires old\navailable old-1-1; new-1-1 obsoletes old provides old",
			command: "upgrade", yum: "swap", dnf: "install",
		},
		"a kernel that retires the oldest": {
			host:    "installed kernel-1-1; kernel-2-1\navailable kernel-1-1; kernel-3-1\nset limit=2 kernel=2-1.x86_64",
			command: "update", yum: "remove install", dnf: "remove install",
		},
		"a build that is excluded, locked away and in a disabled repository": {
			host:    "installed app-1-1\navailable other-1-1\nrepo vault disabled\navailable app-1-1\nset exclude=app-1* lock=0:app-2-1.*",
			command: "remove app --disableexcludes=all", yum: "install", dnf: "install",
		},
		"one old build is gone": {
			host:    "installed app-1-1; tool-1-1\navailable app-2-1 requires lib; lib-1-1; tool-1-1; tool-2-1",
			command: "update", yum: "downgrade", dnf: "install", missing: "app-1-1", extra: "app-2-1 lib-1-1",
		},
		"the obsoleted package is gone": {
			host:    "installed old-1-1\navailable new-1-1 obsoletes old",
			command: "upgrade", missing: "old-1-1", extra: "new-1-1",
		},
	} {
		for manager, verbs := range map[pkgconf.Manager]string{pkgconf.Yum: c.yum, pkgconf.DNF: c.dnf} {
			t.Run(name+"/"+string(manager), func(t *testing.T) {
				way := wayBack(t, manager, c.host, c.command)
				var got []string
				for _, args := range way.Commands {
					got = append(got, args[slices.IndexFunc(args, func(arg string) bool { return arg[0] != '-' })])
				}
				if strings.Join(got, " ") != verbs || txntest.Short(way.Missing...) != c.missing || txntest.Short(way.Extra...) != c.extra {
					t.Errorf("%q, which lacks %v and leaves %v", way.Commands, way.Missing, way.Extra)
				}
			})
		}
	}
}

func TestWayBackResetsAStream(t *testing.T) {
	way := wayBack(t, pkgconf.DNF, "installed other-1-1\navailable web-2-1\nstream web:2 default artifacts web-2-1", "install web")
	if !way.Exact() || !slices.ContainsFunc(way.Commands, func(args []string) bool { return strings.Join(args, " ") == "module reset web" }) {
		t.Errorf("%q, which leaves %v and %q", way.Commands, way.Extra, way.Streams)
	}
}

// wayBack also replays the way, which must end where it says.
func wayBack(t *testing.T, name pkgconf.Manager, host, command string) Way {
	manager, defaults := yum.New(), pkgconf.YumDefaults()
	if name == pkgconf.DNF {
		manager, defaults = dnf.New(), pkgconf.DNFDefaults()
	}
	start := replay.NewState(manager, txntest.ParseHost(host, defaults), replay.Options{})
	s, step := start.Run(t.Context(), strings.Fields(command))
	if s == start {
		t.Fatalf("%s does nothing: %+v", command, step.Result)
	}
	way, err := To(t.Context(), s, GoalOf(start))
	if err != nil {
		t.Fatal(err)
	}
	for _, args := range way.Commands {
		s, _ = s.Run(t.Context(), args)
	}
	if missing, extra := Difference(start.Installed, s.Installed); !slices.Equal(missing, way.Missing) || !slices.Equal(extra, way.Extra) {
		t.Errorf("replayed, %q lacks %v and leaves %v", way.Commands, missing, extra)
	}
	return way
}
