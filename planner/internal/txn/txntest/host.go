package txntest

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// offer is what the notation has put into one repository.
type offer struct {
	packages []Package
	extras   index.Extras
	absent   bool
}

// ParseHost reads the lines of a case that describe a host. Besides those that Run shows, dnf has:
//
//	installed  lib-1-1 reason dependency recommends (a if b)
//	stream     web:2 default needs db:1 profile common web artifacts web-2-1, web-libs-2-1
//	advisory   SA-1 security app-2-1 lib-2-1
//	group      tools vim make:optional gdb:conditional=gcc
//	set        stream=web:2/common best=0 arch=aarch64 unknown=history,modules,order release=9.4
//
// "stream", "advisory" and "group" fill the last repository. A stream's artifacts must be made available too.
func ParseHost(text string, defaults pkgconf.Config) txn.Host {
	h := txn.Host{Config: defaults, Modules: pkgconf.Modules{States: map[string]pkgconf.ModuleState{}, PlatformID: "platform:el9"}}
	var installed []Package
	var offers []*offer
	var settings []string
	addRepo := func(words ...string) {
		h.Repos, offers = append(h.Repos, parseRepo(&h.Config, words)), append(offers, &offer{absent: slices.Contains(words, "absent")})
	}
	last := func() *offer {
		if len(offers) == 0 {
			addRepo("base")
		}
		return offers[len(offers)-1]
	}
	for line := range strings.Lines(text) {
		switch key, rest, _ := strings.Cut(strings.TrimSpace(line), " "); key {
		case "installed":
			installed = append(installed, parsePackages(rest)...)
		case "repo":
			addRepo(strings.Fields(rest)...)
		case "available":
			last().packages = append(last().packages, parsePackages(rest)...)
		case "stream":
			addStream(&last().extras.Modules, strings.Fields(rest))
		case "advisory":
			addAdvisory(&last().extras, strings.Fields(rest))
		case "group":
			addGroup(&last().extras.Groups, strings.Fields(rest))
		case "set":
			settings = append(settings, strings.Fields(rest)...)
		default:
			panic("unknown line: " + line)
		}
	}
	for i, o := range offers {
		if !o.absent {
			h.Repos[i].Content = index.NewRepository(h.Repos[i].ID, Headers(o.packages)).With(o.extras)
		}
	}
	Install(&h, installed)
	for _, word := range settings {
		parseSetting(&h, word)
	}
	return h
}

func parseRepo(config *pkgconf.Config, words []string) txn.Repo {
	d := repo.Definition{
		ID: words[0], Enabled: !slices.Contains(words, "disabled"), ModuleHotfixes: slices.Contains(words, "hotfixes"),
		Cost: txn.DefaultCost, Priority: txn.DefaultPriority,
	}
	for _, word := range words[1:] {
		switch key, value, _ := strings.Cut(word, "="); key {
		case "cost":
			d.Cost = must(strconv.Atoi(value))
		case "priority":
			d.Priority, config.Priorities = must(strconv.Atoi(value)), true
		case "exclude":
			d.Exclude = Patterns(strings.Split(value, ","))
		case "includepkgs":
			d.IncludePkgs = Patterns(strings.Split(value, ","))
		}
	}
	return txn.Repo{Definition: d}
}

func parseSetting(h *txn.Host, word string) {
	c := &h.Config
	key, value, _ := strings.Cut(word, "=")
	switch list := strings.FieldsFunc(value, func(r rune) bool { return r == ',' }); key {
	case "exclude":
		c.Exclude = Patterns(list)
	case "lock":
		c.Versionlock, c.Locks = true, Patterns(list)
	case "protected":
		c.Protected = list
	case "limit":
		c.InstallOnlyLimit = must(strconv.Atoi(value))
	case "kernel":
		h.RunningKernel = value
	case "obsoletes":
		c.Obsoletes = value != "0"
	case "multilib":
		c.MultilibPolicy = pkgconf.MultilibPolicy(value)
	case "best":
		c.DNF.Best = value != "0"
	case "arch":
		h.Arch = value
	case "release":
		major, minor, _ := strings.Cut(value, ".")
		c.DNF.Release = pkgconf.RHELDNF(must(strconv.Atoi(major)), must(strconv.Atoi(minor)))
	case "stream":
		stream, profiles, _ := strings.Cut(value, "/")
		name, stream, _ := strings.Cut(stream, ":")
		h.Modules.States[name] = pkgconf.ModuleState{Stream: stream, Profiles: strings.Fields(profiles)}
	case "unknown":
		if h.Unknown = (txn.Unknown{History: slices.Contains(list, "history"), Modules: slices.Contains(list, "modules")}); slices.Contains(list, "order") {
			h.Order = nil
		}
	default:
		panic("unknown setting: " + word)
	}
}

func withArch(nevra string) string {
	if arch := strings.TrimPrefix(filepath.Ext(nevra), "."); index.IsArch(arch) {
		return nevra
	}
	return nevra + ".x86_64"
}

// sections sorts words into the lists that keywords start. Commas part the entries.
func sections(words []string, lists map[string]*[]string) {
	for len(words) > 0 {
		end := 1
		for end < len(words) && lists[words[end]] == nil {
			end++
		}
		*lists[words[0]], words = strings.Split(strings.Join(words[1:end], " "), ", "), words[end:]
	}
}

func parsePackages(text string) (pkgs []Package) {
	for item := range strings.SplitSeq(text, ";") {
		words := strings.Fields(item)
		p := Package{NEVRA: withArch(words[0])}
		var source, reason []string
		lists := map[string]*[]string{"files": &p.Files, "source": &source, "reason": &reason}
		for relation, list := range p.relations() {
			lists[relation.String()] = list
		}
		if sections(words[1:], lists); source != nil {
			p.SourceRPM = source[0] + "-1-1.src.rpm"
		}
		p.Reason = strings.Join(reason, "")
		pkgs = append(pkgs, p)
	}
	return pkgs
}

func parseNEVRAs(words []string) (list []index.NEVRA) {
	for _, word := range words {
		list = append(list, must(index.ParseNEVRA(withArch(word))))
	}
	return list
}

func addStream(m *index.Modules, words []string) {
	var isDefault, needs, profiles, artifacts []string
	sections(words[1:], map[string]*[]string{"default": &isDefault, "needs": &needs, "profile": &profiles, "artifacts": &artifacts})
	b := index.ModuleBuild{Version: 1, Context: "c0", Arch: "x86_64", Artifacts: parseNEVRAs(artifacts)}
	b.Name, b.Stream, _ = strings.Cut(words[0], ":")
	for _, need := range needs {
		name, stream, _ := strings.Cut(need, ":")
		b.Requires = append(b.Requires, index.ModuleNeed{Module: name, Streams: strings.Fields(stream)})
	}
	for _, profile := range profiles {
		b.Profiles = append(b.Profiles, index.Profile{Name: strings.Fields(profile)[0], Packages: strings.Fields(profile)[1:]})
	}
	d := index.ModuleDefaults{Module: b.Name, Profiles: []index.DefaultProfiles{{Stream: b.Stream, Profiles: []string{"common"}}}}
	if isDefault != nil {
		d.Stream = b.Stream
	}
	m.Builds, m.Defaults = append(m.Builds, b), append(m.Defaults, d)
}

func addAdvisory(x *index.Extras, words []string) {
	x.Advisories = append(x.Advisories, index.Advisory{ID: words[0], Type: words[1], Collections: []index.Collection{{Packages: parseNEVRAs(words[2:])}}})
}

func addGroup(all *index.Groups, words []string) {
	g := index.Group{ID: words[0], Name: words[0]}
	for _, word := range words[1:] {
		word, requires, _ := strings.Cut(word, "=")
		name, kind, _ := strings.Cut(word, ":")
		types := map[string]index.MemberType{"": index.Mandatory, "optional": index.Optional, "conditional": index.Conditional}
		g.Members = append(g.Members, index.Member{Name: name, Type: types[kind], Requires: requires})
	}
	all.Groups = append(all.Groups, g)
}
