package replay_test

import (
	"fmt"
	"testing"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/tasks"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/internal/txn/txntest"
	"github.com/updrift/updrift/planner/internal/yum"
)

func TestHostsOfSeveralManagersGoSideBySide(t *testing.T) {
	h := txntest.ParseHost("installed app-1-1\navailable app-2-1 requires lib; lib-1-1", pkgconf.YumDefaults())
	managers := []txn.Manager{yum.New(), yum.New(), yum.New()}
	hosts, names := replay.Hosts{"unknown": replay.NewHost("unknown", nil)}, []string{"unknown"}
	for i := range 30 {
		name := fmt.Sprint("host", i)
		hosts[name], names = replay.NewHost(name, replay.NewState(managers[i%3], h, replay.Options{})), append(names, name)
	}
	hosts.Each(names, func(h *replay.Host) {
		h.Covered = h.Do(t.Context(), replay.Named("update"), tasks.Command("update"))
	})
	for name, h := range hosts {
		if !h.Covered || h.Known() && txntest.Short(h.Installed().Packages()...) != "app-2-1 lib-1-1" {
			t.Errorf("%s did not take the step", name)
		}
	}
}
