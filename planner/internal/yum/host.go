package yum

import (
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// Host is all that yum's answer depends on, besides the command.
type Host struct {
	Installed *index.Set
	Config    Config
	Repos     []Repo // disabled ones too, since a command may enable them

	// Memo, if set, is shared with other hosts and saves time. It ties them to one goroutine.
	Memo *Memo
}

// Repo is a repository as one host defines it.
type Repo struct {
	repo.Definition
	Content *index.Repository // nil if it is not at hand
}

// Config holds the settings of yum.conf and of plugins that bear on a transaction.
type Config struct {
	Exclude          []repo.Pattern
	Obsoletes        bool
	InstallOnlyLimit int      // 0 for no limit
	InstallOnly      []string // names and provides
	Protected        []string
	MultilibPolicy   MultilibPolicy
	SkipBroken       bool

	Versionlock, Priorities bool           // whether the plugin is on
	Locks                   []repo.Pattern // lines of the lock list

	RunningKernel string // as uname -r prints it; empty if unknown
}

// MultilibPolicy says which architectures of a name are installed when none is asked for.
type MultilibPolicy string

// The values of multilib_policy. The zero value counts as MultilibBest.
const (
	MultilibBest MultilibPolicy = "best"
	MultilibAll  MultilibPolicy = "all"
)

// DefaultConfig returns the settings of RHEL 7's yum as shipped.
func DefaultConfig() Config {
	return Config{
		Obsoletes:        true,
		InstallOnlyLimit: 3,
		InstallOnly: []string{
			"kernel", "kernel-bigmem", "kernel-enterprise", "kernel-smp", "kernel-debug", "kernel-unsupported",
			"kernel-source", "kernel-devel", "kernel-PAE", "kernel-PAE-debug",
			"installonlypkg(kernel)", "installonlypkg(kernel-module)", "installonlypkg(vm)",
		},
		Protected:      []string{"yum"},
		MultilibPolicy: MultilibBest,
	}
}

// Options say what Resolve does besides resolving.
type Options struct {
	Trace bool // fill Result.Trace
}

// yum's defaults for a repository.
const (
	DefaultCost     = 1000
	DefaultPriority = 99
)

// PlainRepo returns a repository as a section with nothing but its address defines it.
func PlainRepo(r *index.Repository) Repo {
	return Repo{Definition: repo.Definition{ID: r.ID(), Enabled: true, Cost: DefaultCost, Priority: DefaultPriority}, Content: r}
}
