package window

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// reboot returns the names of the incoming packages that call for a reboot.
func reboot(c *replay.Cohort, g *plan.Group) []string {
	end := c.Moment().State
	listed := slices.Concat(end.Manager.Dialect().RebootFor, end.Config.DNF.RebootNames)
	if slices.ContainsFunc(end.Installed.Named("dbus"), func(p index.Package) bool { return strings.Contains(p.EVR().Release, ".el8") }) {
		listed = append(listed, "zlib")
	}
	names, kernels := []string{}, []string{}
	for _, change := range g.Changes {
		switch name := change.To.Name(); {
		case slices.Contains(listed, name), name == "kernel-core" && strings.Contains(change.To.VersionRelease(), ".el10"):
			names = append(names, name)
		case cause.IsKernel(name):
			kernels = append(kernels, name)
		}
	}
	// needs-restarting misses a kernel of another name, which is no more in force for that.
	if !slices.ContainsFunc(names, cause.IsKernel) {
		names = append(names, kernels...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// rebootDue reports whether a newer kernel than the running one is installed.
func rebootDue(s *replay.State) bool {
	return slices.ContainsFunc(runningParts(s), func(p index.Package) bool {
		builds := s.Installed.Named(p.Name())
		return cause.IsKernel(p.Name()) && builds[len(builds)-1].EVR().Compare(p.EVR()) > 0
	})
}

// runningParts returns the installed packages that are built from the running kernel's source.
func runningParts(s *replay.State) []index.Package {
	if s.RunningKernel == "" {
		return nil
	}
	pkgs := s.Installed.Packages()
	i := slices.IndexFunc(pkgs, func(p index.Package) bool {
		return cause.IsKernel(p.Name()) && p.EVR().Version+"-"+p.EVR().Release+"."+p.Arch() == s.RunningKernel
	})
	if i < 0 {
		return nil
	}
	kernel := pkgs[i]
	return slices.DeleteFunc(pkgs, func(p index.Package) bool {
		return p != kernel && (kernel.SourceRPM() == "" || p.SourceRPM() != kernel.SourceRPM())
	})
}
