package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// dnfCase is one recorded dnf command.
type dnfCase struct {
	ID, Arch, Platform string
	Config             map[string]any
	Installed          []dnfPackage
	Repos              []dnfRepo
	Modules            map[string]dnfModule
	FailSafe           map[string]string
	Command            []string
	Pins               map[string]string
	Expect             struct {
		Outcome plan.Outcome
		After   []plan.Package
		List    []string
		Modules map[string]dnfModule
	}
}

type dnfModule struct {
	State, Stream string
	Profiles      []string
}

type dnfRepo struct {
	ID, Dir, Modules, UpdateInfo, Comps string
	Enabled                             *bool
	Hotfixes                            *bool `json:"module_hotfixes"`
	Cost, Priority                      *int
	Exclude, IncludePkgs                []string
	Packages                            []dnfPackage
}

type dnfPackage struct {
	yumPackage
	Recommends, Suggests, Supplements, Enhances []string
	Vendor, Reason, ModularityLabel             string
	BuildTime                                   int64
}

func (p dnfPackage) header() index.Header {
	h := p.yumPackage.header()
	h.Vendor, h.BuildTime = p.Vendor, cmp.Or(p.BuildTime, 1700000000)
	for relation, texts := range [...][]string{index.Recommends: p.Recommends, index.Suggests: p.Suggests, index.Supplements: p.Supplements, index.Enhances: p.Enhances} {
		for _, text := range texts {
			h.Relations[relation] = append(h.Relations[relation], must(index.ParseCapability(text)))
		}
	}
	return h
}

// write lays the case out as the host hosts/host and the snapshot repos.
func (c dnfCase) write(t *testing.T) string {
	dir := t.TempDir()
	file := func(name, text string) { writeFile(t, filepath.Join(dir, "hosts", "host", name), text) }
	listing := ""
	for _, p := range c.Installed {
		h := p.header()
		listing += stanza(h) + fmt.Sprintf("buildtime %d\nreason %s\n", h.BuildTime, cmp.Or(p.Reason, "user"))
		if p.Vendor != "" {
			listing += "vendor " + p.Vendor + "\n"
		}
		if p.ModularityLabel != "" {
			listing += "modularity " + p.ModularityLabel + "\n"
		}
	}
	file("packages.txt", cmp.Or(listing, "empty\n"))
	file("etc/os-release", "ID=debian\nVERSION_ID=12\nPLATFORM_ID="+cmp.Or(c.Platform, "platform:el9")+"\n")
	conf, kernel := "[main]\nbest=1\nprotected_packages=dnf\n", "0-0."+cmp.Or(c.Arch, "x86_64")
	for name, value := range c.Config {
		switch name {
		case "running_kernel":
			n := must(index.ParseNEVRA(value.(string)))
			kernel = n.Version + "-" + n.Release + "." + n.Arch
		case "versionlock":
			locks := ""
			for _, lock := range value.([]any) {
				locks += fmt.Sprintln(lock)
			}
			file("etc/dnf/plugins/versionlock.conf", "[main]\nenabled=1\nlocklist=/etc/dnf/plugins/versionlock.list\n")
			file("etc/dnf/plugins/versionlock.list", locks)
		default:
			conf += option(name, &value)
		}
	}
	file("etc/dnf/dnf.conf", conf)
	file("sos_commands/kernel/uname_-a", fmt.Sprintf("Linux host %s #1 SMP %s %[2]s %[2]s GNU/Linux\n", kernel, cmp.Or(c.Arch, "x86_64")))
	for name, m := range c.Modules {
		file("etc/dnf/modules.d/"+name+".module", fmt.Sprintf("[%s]\nname=%[1]s\nstream=%s\nprofiles=%s\nstate=%s\n", name, m.Stream, strings.Join(m.Profiles, ","), m.State))
	}
	for name, text := range c.FailSafe {
		file("var/lib/dnf/modulefailsafe/"+name, text)
	}
	for i, r := range c.Repos {
		file(fmt.Sprintf("etc/yum.repos.d/%d.repo", i), fmt.Sprintf("[%s]\nbaseurl=file:///%[1]s\nexclude=%s\nincludepkgs=%s\n",
			r.ID, strings.Join(r.Exclude, " "), strings.Join(r.IncludePkgs, " "))+
			option("enabled", r.Enabled)+option("cost", r.Cost)+option("priority", r.Priority)+option("module_hotfixes", r.Hotfixes))
		if r.Dir != "" {
			copyDir(t, repotest.Recorded(t, "dnf-content", "repos", r.Dir), filepath.Join(dir, "repos", r.ID))
			continue
		}
		var headers []index.Header
		for _, p := range r.Packages {
			headers = append(headers, p.header())
		}
		files := map[string][]byte{"primary.xml": repotest.Primary(headers), "filelists.xml": repotest.FileLists(headers)}
		for name, text := range map[string]string{"modules.yaml": r.Modules, "updateinfo.xml": r.UpdateInfo, "group.xml": r.Comps} {
			if text != "" {
				files[name] = []byte(text)
			}
		}
		repotest.WriteFiles(t, filepath.Join(dir, "repos", r.ID), files)
	}
	return dir
}
