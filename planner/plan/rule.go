package plan

import "slices"

// Rule is the id of a check.
type Rule string

// The rules of severity error.
const (
	TransactionFails      Rule = "transaction-fails"
	PlaybookAborts        Rule = "playbook-aborts"
	PinUnavailable        Rule = "pin-unavailable"
	PinMalformed          Rule = "pin-malformed"
	PackageDrift          Rule = "package-drift"
	ImageDrift            Rule = "image-drift"
	PinMismatch           Rule = "pin-mismatch"
	UnsupportedPath       Rule = "unsupported-path"
	VersionSkew           Rule = "version-skew"
	ImageMissing          Rule = "image-missing"
	SelectorUnschedulable Rule = "selector-unschedulable"
)

// The warnings that rule out the verdict Clean.
const (
	InputIncomplete Rule = "input-incomplete"
	OrderDependent  Rule = "order-dependent"
	FileConflict    Rule = "file-conflict"
)

// The other warnings.
const (
	PinFragile         Rule = "pin-fragile"
	FloatingPackagePin Rule = "floating-package-pin"
	FloatingImageTag   Rule = "floating-image-tag"
	ExcluderLeftOff    Rule = "excluder-left-off"
	LabelsLost         Rule = "labels-lost"
	KubeletArgsLost    Rule = "kubelet-args-lost"
	BootstrapIgnored   Rule = "bootstrap-ignored"
	MasterSchedulable  Rule = "master-schedulable"
	MasterLabelMissing Rule = "master-label-missing"
)

var (
	errorRules = []Rule{
		TransactionFails, PlaybookAborts, PinUnavailable, PinMalformed, PackageDrift, ImageDrift,
		PinMismatch, UnsupportedPath, VersionSkew, ImageMissing, SelectorUnschedulable,
	}
	unknownRules = []Rule{InputIncomplete, OrderDependent, FileConflict}
	warningRules = []Rule{
		PinFragile, FloatingPackagePin, FloatingImageTag, ExcluderLeftOff, LabelsLost,
		KubeletArgsLost, BootstrapIgnored, MasterSchedulable, MasterLabelMissing,
	}
)

// Rules returns every rule, worst first.
func Rules() []Rule { return slices.Concat(errorRules, unknownRules, warningRules) }

// Severity is how bad a finding is.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Severity returns the severity of the rule's findings.
func (r Rule) Severity() Severity {
	if slices.Contains(errorRules, r) {
		return Error
	}
	return Warning
}

// Unknown reports whether the rule's findings say that something is not known.
func (r Rule) Unknown() bool { return slices.Contains(unknownRules, r) }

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
