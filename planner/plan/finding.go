package plan

import "strconv"

// Finding is one thing that is wrong with a run, or not known about it.
type Finding struct {
	Rule Rule `json:"rule"`
	// Key depends on the rule and the subject alone. Two findings share one
	// where hosts differ in Actual.
	Key      Key      `json:"key"`
	Severity Severity `json:"severity"`
	// Hosts is empty for a finding about the whole run.
	Hosts    []string `json:"hosts"`
	Subject  string   `json:"subject"`
	Expected string   `json:"expected,omitempty"`
	Actual   string   `json:"actual,omitempty"`
	// Culprits are the names of the packages that cause the finding.
	Culprits []string `json:"culprits,omitempty"`
	Message  string   `json:"message"`
	// Ground is the cause as data. Message and Cause are made from it.
	Ground Ground `json:"ground,omitzero"`
	// Cause is a sentence that findings with one cause share, so that reports
	// for people can merge them. It may be empty.
	Cause string `json:"cause,omitempty"`
	// Chain leads from the command to the result, a sentence a link.
	Chain []string `json:"chain,omitempty"`
	// Task is the task at which the run stops, and Code names the check.
	Task string `json:"task,omitempty"`
	Code string `json:"code,omitempty"`
	// Late is set if the run stops only after the masters are upgraded.
	Late   bool    `json:"late,omitempty"`
	Source *Source `json:"source,omitempty"`
	// Advice says what to do, and Snippet is text to paste. Neither is proved.
	Advice  string `json:"advice,omitempty"`
	Snippet string `json:"snippet,omitempty"`
	// Waived is set where a waiver covers the finding on all its hosts.
	Waived *Waived `json:"waived,omitempty"`
}

// Ground is what a finding rests on. Findings with the same key and ground are
// the same finding, however they are worded.
type Ground struct {
	Kind GroundKind `json:"kind"`
	// Package is the build that the kind speaks of, and Other a second one.
	Package Package `json:"package,omitempty"`
	Other   Package `json:"other,omitempty"`
	// Need is a requirement, or an argument of a command.
	Need string `json:"need,omitempty"`
	Repo string `json:"repo,omitempty"`
}

// GroundKind is a word for a kind of cause, such as excluded or missing-need.
type GroundKind string

// Key names the same finding in every run.
type Key string

// NewFinding returns a finding with its key and its rule's severity.
func NewFinding(rule Rule, subject string, hosts []string, message string) Finding {
	return Finding{
		Rule:     rule,
		Key:      Key(string(rule) + ":" + subject),
		Severity: rule.Severity(),
		Hosts:    append([]string{}, hosts...),
		Subject:  subject,
		Message:  message,
	}
}

// Source is a place in an input. Line is 0 where there is none, as for -e.
type Source struct {
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
}

// String returns file:line.
func (s Source) String() string {
	if s.Line == 0 {
		return s.File
	}
	return s.File + ":" + strconv.Itoa(s.Line)
}
