package plan

import "slices"

// Rule is the id of a check.
type Rule string

// The rules. The table below says what each means for a plan.
const (
	TransactionFails      Rule = "transaction-fails"
	PlaybookAborts        Rule = "playbook-aborts"
	PinUnavailable        Rule = "pin-unavailable"
	PinMalformed          Rule = "pin-malformed"
	PackageDrift          Rule = "package-drift"
	ImageDrift            Rule = "image-drift"
	RequestUnmet          Rule = "request-unmet"
	PinMismatch           Rule = "pin-mismatch"
	UnsupportedPath       Rule = "unsupported-path"
	VersionSkew           Rule = "version-skew"
	ImageMissing          Rule = "image-missing"
	SelectorUnschedulable Rule = "selector-unschedulable"

	InputIncomplete Rule = "input-incomplete"
	OrderDependent  Rule = "order-dependent"
	FileConflict    Rule = "file-conflict"

	CollateralRemoval  Rule = "collateral-removal"
	SiblingDrift       Rule = "sibling-drift"
	VersionBackwards   Rule = "version-backwards"
	KernelMismatch     Rule = "kernel-mismatch"
	DuplicatePackages  Rule = "duplicate-packages"
	UpdateSkipped      Rule = "update-skipped"
	AdvisoryOpen       Rule = "advisory-open"
	PinFragile         Rule = "pin-fragile"
	FloatingPackagePin Rule = "floating-package-pin"
	FloatingImageTag   Rule = "floating-image-tag"
	ExcluderLeftOff    Rule = "excluder-left-off"
	LabelsLost         Rule = "labels-lost"
	LabelsUnchecked    Rule = "labels-unchecked"
	KubeletArgsLost    Rule = "kubelet-args-lost"
	BootstrapIgnored   Rule = "bootstrap-ignored"
	MasterSchedulable  Rule = "master-schedulable"
	MasterLabelMissing Rule = "master-label-missing"
)

// meaning is a row of the table of rules.
type meaning struct {
	rule Rule
	// verdict is the best that a plan with such a finding can have.
	verdict Verdict
	// curable says that the search for fixes takes it on.
	curable bool
}

// rules is in the order in which findings are listed.
var rules = []meaning{
	{TransactionFails, Fails, true},
	{PlaybookAborts, Fails, true},
	{PinUnavailable, Unsafe, true},
	{PinMalformed, Unsafe, true},
	{PackageDrift, Drift, true},
	{ImageDrift, Drift, true},
	{RequestUnmet, Unsafe, true},
	{PinMismatch, Unsafe, true},
	{UnsupportedPath, Unsafe, false},
	{VersionSkew, Unsafe, true},
	{ImageMissing, Unsafe, false},
	{SelectorUnschedulable, Unsafe, false},

	{InputIncomplete, Unknown, false},
	{OrderDependent, Unknown, false},
	{FileConflict, Unknown, false},

	{CollateralRemoval, Clean, false},
	{SiblingDrift, Clean, false},
	{VersionBackwards, Clean, false},
	{KernelMismatch, Clean, false},
	{DuplicatePackages, Clean, false},
	{UpdateSkipped, Clean, false},
	{AdvisoryOpen, Clean, false},
	{PinFragile, Clean, false},
	{FloatingPackagePin, Clean, false},
	{FloatingImageTag, Clean, false},
	{ExcluderLeftOff, Clean, false},
	{LabelsLost, Clean, false},
	{LabelsUnchecked, Clean, false},
	{KubeletArgsLost, Clean, false},
	{BootstrapIgnored, Clean, false},
	{MasterSchedulable, Clean, false},
	{MasterLabelMissing, Clean, false},
}

// Rules returns every rule, in the order in which findings are listed.
func Rules() []Rule {
	all := make([]Rule, len(rules))
	for i, m := range rules {
		all[i] = m.rule
	}
	return all
}

// meaning takes a rule of a later release for a plain warning.
func (r Rule) meaning() meaning {
	if i := slices.IndexFunc(rules, func(m meaning) bool { return m.rule == r }); i >= 0 {
		return rules[i]
	}
	return meaning{rule: r, verdict: Clean}
}

// Verdict returns the best verdict of a plan that has a finding of the rule.
func (r Rule) Verdict() Verdict { return r.meaning().verdict }

// Curable reports whether the search for fixes takes on the rule's findings.
func (r Rule) Curable() bool { return r.meaning().curable }

// Unknown reports whether the rule's findings say that something is not known.
func (r Rule) Unknown() bool { return r.Verdict() == Unknown }

// Severity is how bad a finding is.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Severity returns the severity of the rule's findings.
func (r Rule) Severity() Severity {
	if r.Verdict().worseThan(Unknown) {
		return Error
	}
	return Warning
}

// Verdict is a plan in one word.
type Verdict string

// The verdicts, worst first.
const (
	Fails   Verdict = "fails"   // a step would stop the run
	Drift   Verdict = "drift"   // it would finish with a package or image off its pin
	Unsafe  Verdict = "unsafe"  // it would finish on the pins, with another error
	Unknown Verdict = "unknown" // the answer rests on something missing or inferred
	Clean   Verdict = "clean"   // warnings may stand
)

var verdicts = []Verdict{Fails, Drift, Unsafe, Unknown, Clean}

// worseThan reports whether v comes before another verdict, worst first.
func (v Verdict) worseThan(other Verdict) bool {
	return slices.Index(verdicts, v) < slices.Index(verdicts, other)
}

// VerdictOf returns the verdict of a plan with these findings.
func VerdictOf(findings []Finding) Verdict {
	worst := Clean
	for _, f := range findings {
		if v := f.Rule.Verdict(); v.worseThan(worst) {
			worst = v
		}
	}
	return worst
}
