package cause_test

import (
	"strings"
	"testing"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/recipe/recipetest"
)

type row struct {
	host, step, pins string
	kind             cause.Kind
	says             string
}

func (r row) check(t *testing.T, got cause.Cause, who ...string) {
	t.Helper()
	sentence := got.Sentence(who...)
	if got.Kind != r.kind || !strings.Contains(sentence, r.says) || strings.HasPrefix(r.step, "dnf") && strings.Contains(strings.ToLower(sentence), "yum") {
		t.Errorf("%s: %s: %s; want %s: %s", r.step, got.Kind, sentence, r.kind, r.says)
	}
}

func TestCausesOfDrift(t *testing.T) {
	const (
		open  = "installed os-1-1 | available app-2-1 requires lib; lib-2-1; lib-3-1"
		epoch = "installed web-1:1.26-1 | repo vendor | available web-1:1.26-1 | repo distro | available web-2:1.20-1"
	)
	for _, r := range []row{
		{"installed app-1-1; addon-1-1 requires app = 1-1 | available app-2-1; app-3-1; addon-3-1 requires app = 3-1", "install app-2", "", cause.Jumps, "addon is installed and must move"},
		{open, "install app", "lib=2", cause.OpenBound, "app sets no upper bound"},
		{open, "dnf install app", "lib=2", cause.OpenBound, "so dnf takes the newest build, 3"},
		{open, "install lib", "lib=2", cause.AskedFor, `asked for "lib"`},
		{"installed app-3-1 | available app-2-1", "dnf upgrade", "app=2", cause.AlreadyNewer, "no step goes back"},
		{"installed app-1-1 | available app-2-1 requires nowhere", "dnf upgrade --nobest", "app=2", cause.PassedOver, "skips it"},
		{epoch, "update", "web=1.26", cause.LaterEpoch, "web 2:1.20-1 in repository distro has a higher epoch"},
		{epoch, "dnf upgrade", "web=1.26", cause.LaterEpoch, "higher epoch"},
		{"installed os-1-1 | available app-2-1 recommends doc; doc-2-1; doc-3-1", "dnf install app", "doc=2", cause.Recommended, "weak dependency"},
		{"installed app-1-1; addon-1-1 requires app = 1-1 | available app-2-1; addon-2-1; addon-3-1", "dnf install app-2", "addon=2", cause.Displaced, "addon cannot stay"},
		{"installed os-1-1 | available app-2-1 requires lib; lib-2-1 | repo old priority=1 | available lib-1-1", "dnf install app", "lib=2", cause.Prioritised, "Repository old has the better priority"},
	} {
		c := recipetest.Case{Host: r.host, Step: r.step, Pins: r.pins}.Replay(t).Cohorts[0]
		drifts := cause.Drifts(c)
		if len(drifts) != 1 {
			t.Errorf("%s: %d drifts", r.step, len(drifts))
			continue
		}
		got, who := drifts[0].Cause(c)
		r.check(t, got, who)
	}
}

func TestCausesOfFailure(t *testing.T) {
	const (
		soname   = "installed jq-1-1 requires libonig.2; onig-5-1 provides libonig.2 | repo other | available onig-6-1 provides libonig.4"
		missing  = "installed os-1-1 | repo vendor | available lib-3.0-1; core-1-1 requires lib = 3.0; tool-5-1 requires lib >= 3.1"
		epoch    = "installed os-1-1 | repo distro | available web-2:1.20-1 | repo vendor | available web-1:1.26-1 provides web-r26; njs-1-1 requires web-r26"
		disabled = "installed os-1-1 | available app-1-1 requires lib | repo extras disabled | available lib-1-1"
	)
	for _, r := range []row{
		{"installed dev-1-1 requires head = 1-1; dev-2-1 requires head = 2-1; head-1-1 | available dev-2-1 requires head = 2-1; head-2-1", "update", "", cause.Duplicate, "both dev 1-1 and 2-1"},
		{soname, "update", "", cause.NeedLost, "onig 6, from repository other, no longer gives libonig.2"},
		{soname, "dnf upgrade", "", cause.NeedLost, "which the installed jq 1 requires"},
		{missing, "install core tool", "", cause.NeedUnmet, "tool 5, from repository vendor, requires lib >= 3.1, which no repository has; the newest is 3.0-1"},
		{missing, "dnf install core tool", "", cause.NeedUnmet, "which no repository has"},
		{missing, "install lib-4", "", cause.NoSuchBuild, "No repository has lib-4; the newest is 3.0-1"},
		{epoch, "install web njs", "", cause.EpochWins, "web 2:1.20-1 in repository distro has a higher epoch"},
		{epoch, "dnf install web njs", "", cause.EpochWins, "higher epoch"},
		{disabled, "install app", "", cause.Withholds, "only in repository extras, which is disabled"},
		{disabled, "dnf install app", "", cause.Withholds, "only in repository extras, which is disabled"},
		{"installed os-1-1 | available adm-1-1 requires cni >= 1; let-1-1 requires cni = 1; cni-1-1; cni-2-1", "install let adm", "", cause.RivalTaken, "does not go back"},
		{"installed runc-1-1; pod-2-1 requires runc | available ctd-1-1 obsoletes runc conflicts runc; docker-1-1 requires ctd", "dnf install docker", "", cause.Supplanted, "ctd 1, from repository base, obsoletes"},
		{"installed a-1-1 | available b-1-1 conflicts a", "dnf install b", "", cause.Incompatible, "conflicts with a 1"},
		{"installed os-1-1 | available pg-10-1 | stream pg:10 default artifacts pg-0:10-1 | repo pgdg | available pg15-15-1 provides pg = 15", "dnf install pg15", "", cause.Withholds, "module stream pg:10"},
	} {
		c := recipetest.Case{Host: r.host, Step: r.step}.Replay(t).Cohorts[0]
		if !c.Failed() {
			t.Errorf("%s succeeds on %s", r.step, r.host)
			continue
		}
		got, who := cause.OfFailure(c.FailedStep(), c.Pins)
		r.check(t, got, who...)
	}
}
