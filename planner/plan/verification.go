package plan

// KindVerification marks the JSON form of a Verification, so that it is not taken for a plan.
const KindVerification Kind = "verification"

// Verification is a plan held against fresh captures of its hosts.
type Verification struct {
	FormatVersion string        `json:"format_version"`
	Kind          Kind          `json:"kind"`
	Mode          VerifyMode    `json:"mode"`
	Verdict       VerifyVerdict `json:"verdict"`
	// PlanVerdict is the verdict of the plan: hosts can match a plan that drifts.
	PlanVerdict Verdict `json:"plan_verdict"`
	// Hosts are the hosts that were compared.
	Hosts       []string     `json:"hosts"`
	Differences []Difference `json:"differences"`
	// OwnCaptures are the hosts whose capture is no newer than the plan's or, if
	// no capture says when it was taken, the same as the plan's in every respect.
	OwnCaptures []string `json:"own_captures,omitempty"`
	// Due are the plan's hosts outside the limit. After a run, it leaves out those whose capture shows the plan's end.
	Due []string `json:"due,omitempty"`
	// Unplanned are the hosts of the captures or the inventory that the plan lacks.
	Unplanned []string `json:"unplanned,omitempty"`
	// Since holds, after a run, what has changed in the other inputs that were given. It does not affect the verdict.
	Since []Difference `json:"since,omitempty"`
	// NotChecked lists what was not compared, and does not affect the verdict.
	NotChecked []string `json:"not_checked,omitempty"`
	// Inputs are those of the plan.
	Inputs []Input `json:"inputs,omitempty"`
}

// VerifyMode says which end of a plan the hosts are compared with.
type VerifyMode string

// The modes of a verification.
const (
	VerifyBefore VerifyMode = "before" // are the hosts and repositories still those that were planned?
	VerifyAfter  VerifyMode = "after"  // did the hosts end as predicted?
)

// VerifyVerdict is a verification in one word.
type VerifyVerdict string

// The verdicts of a verification, worst first.
const (
	VerifyDiffers VerifyVerdict = "differs"
	VerifyUnknown VerifyVerdict = "unknown" // nothing differs, but something could not be compared
	VerifyMatches VerifyVerdict = "matches"
)

// Difference is one thing that is not as planned, or that could not be compared.
type Difference struct {
	// Hosts is empty where the subject is not on a host, as a repository is not.
	Hosts   []string `json:"hosts"`
	Subject string   `json:"subject"`
	// Expected and Actual are absent where the subject should be, or is, absent.
	Expected string `json:"expected,omitempty"`
	Actual   string `json:"actual,omitempty"`
	// Builds is set where the subject is an installed package.
	Builds  *PackageDiff `json:"builds,omitempty"`
	Message string       `json:"message"`
	// Source is the file and line that changed.
	Source *Source `json:"source,omitempty"`
	// Unknown is set if the comparison could not be made, as for a host with no capture.
	Unknown bool `json:"unknown,omitempty"`
}

// NewVerification returns the verification of p on hosts, with the verdict that the differences give.
func NewVerification(p *Plan, mode VerifyMode, hosts []string, differences []Difference) *Verification {
	v := &Verification{
		FormatVersion: FormatVersion, Kind: KindVerification, Mode: mode, Verdict: VerifyMatches,
		PlanVerdict: p.Verdict, Hosts: hosts, Differences: differences, Inputs: p.Inputs,
	}
	if len(hosts) == 0 || len(differences) > 0 {
		v.Verdict = VerifyUnknown
	}
	for _, d := range differences {
		if !d.Unknown {
			v.Verdict = VerifyDiffers
		}
	}
	return v
}
