package main

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
	"github.com/updrift/updrift/report"
)

type repoData struct {
	Checksum string   `json:"checksum,omitempty"`
	Packages []string `json:"packages"`
}

type hostData struct {
	Packages    []string  `json:"packages"`
	EpochsKnown bool      `json:"epochs_known"`
	Relations   bool      `json:"relations_known"`
	Manager     string    `json:"manager,omitempty"` // if the capture tells
	Arch        string    `json:"arch"`
	Captured    time.Time `json:"captured,omitzero"`
	Kernel      string    `json:"kernel,omitempty"`
	Unknown     []string  `json:"unknown,omitempty"`
	Notes       []string  `json:"notes,omitempty"`
}

// listPackages returns the names in byte order, as scripts expect of a list to compare.
func listPackages(packages []index.NEVRA) []string {
	names := make([]string, len(packages))
	for i, p := range packages {
		names[i] = p.String()
	}
	slices.Sort(names)
	return names
}

func packagesTable(names []string) report.Sheet {
	table := report.Sheet{Title: "Packages (" + strconv.Itoa(len(names)) + ")", Header: []string{"Package"}}
	for _, name := range names {
		table.Add(name)
	}
	return table
}

func inspectRepo(c *cli.Context, paths []string) (report.Inspection, error) {
	given, err := repo.ParseGiven("repo=" + paths[0])
	if err != nil {
		return report.Inspection{}, usagef("inspect repo takes a directory or a URL")
	}
	sources, err := parseSources(c)
	if err != nil {
		return report.Inspection{}, err
	}
	sources.Given = []repo.Given{given}
	catalog, err := repo.Load(c.Context, sources, nil)
	if err != nil { // the id is of no use to the user, who gave none
		return report.Inspection{}, errors.New(strings.TrimPrefix(err.Error(), "repository "+given.ID+": "))
	}
	content, err := catalog.Find(repo.Definition{ID: given.ID, Enabled: true})
	if err != nil {
		return report.Inspection{}, err
	}
	var packages []index.NEVRA
	for p := range content.Index().All() {
		if p.Name() != "gpg-pubkey" {
			packages = append(packages, p.NEVRA())
		}
	}
	data := repoData{Checksum: content.Checksum().Hex, Packages: listPackages(packages)}
	return report.Inspection{
		Data:   func() any { return data },
		Sheets: func() []report.Sheet { return []report.Sheet{packagesTable(data.Packages)} },
	}, nil
}

func inspectHost(_ *cli.Context, paths []string) (report.Inspection, error) {
	host, err := inventory.LoadHost(paths[0])
	if err != nil {
		return report.Inspection{}, err
	}
	data := hostData{
		Packages:    listPackages(host.Listing.NEVRAs()),
		EpochsKnown: host.Listing.EpochsKnown(),
		Relations:   !host.Listing.Plain(),
		Arch:        host.Arch,
		Captured:    host.Captured,
		Kernel:      host.Kernel,
		Notes:       host.Notes,
	}
	if host.ManagerKnown {
		data.Manager = string(host.Manager)
	}
	for _, gap := range host.Gaps {
		data.Unknown = append(data.Unknown, gap.Message)
	}
	return report.Inspection{
		Data: func() any { return data },
		Sheets: func() []report.Sheet {
			return []report.Sheet{hostTable(host, data), repositoriesTable(host.Settings.Repos), packagesTable(data.Packages)}
		},
	}, nil
}

func yesNo(b bool) string { return map[bool]string{true: "yes", false: "no"}[b] }

func hostTable(host *inventory.Host, data hostData) report.Sheet {
	table := report.Sheet{Title: "Host", Header: []string{"Fact", "Value"}}
	addEach := func(fact string, values ...string) {
		for _, v := range values {
			if v != "" {
				table.Add(fact, v)
			}
		}
	}
	addEach("unknown", data.Unknown...)
	addEach("note", data.Notes...)
	addEach("manager", data.Manager)
	addEach("architecture", host.Arch)
	if !host.Captured.IsZero() {
		addEach("captured", host.Captured.Format(time.RFC3339))
	}
	addEach("epochs known", yesNo(data.EpochsKnown))
	addEach("relations known", yesNo(data.Relations))
	addEach("running kernel", host.Kernel)
	addEach("atomic", yesNo(host.Atomic))
	addEach("obsoletes", yesNo(host.Settings.Obsoletes))
	addEach("priorities", yesNo(host.Settings.Priorities))
	addEach("versionlock", yesNo(host.Settings.Versionlock))
	for _, s := range host.Settings.List() {
		if name, ok := strings.CutPrefix(s.Name, "module "); ok {
			addEach("module", name+" "+s.Value+"  ("+s.At.String()+")")
		}
	}
	for _, p := range host.Settings.Locks {
		addEach("lock", p.Text+"  ("+p.At.String()+")")
	}
	for _, p := range host.Settings.Exclude {
		addEach("exclude", p.Text+"  ("+p.At.String()+")")
	}
	if config := host.NodeConfig; config != nil {
		for _, key := range slices.Sorted(maps.Keys(config.Labels)) {
			addEach("node label", key+"="+config.Labels[key])
		}
	}
	return table
}

func repositoriesTable(definitions []repo.Definition) report.Sheet {
	table := report.Sheet{Title: "Repositories", Header: []string{"Id", "Enabled", "Set at", "Source and filters"}}
	for _, d := range definitions {
		var details []string
		for _, url := range slices.Concat(d.BaseURLs, []repo.URL{d.MirrorList, d.Metalink}) {
			if !url.IsZero() {
				details = append(details, url.String())
			}
		}
		for _, p := range d.Exclude {
			details = append(details, "exclude="+p.Text)
		}
		for _, p := range d.IncludePkgs {
			details = append(details, "includepkgs="+p.Text)
		}
		table.Add(d.ID, yesNo(d.Enabled), d.At.String(), strings.Join(details, " "))
	}
	return table
}
