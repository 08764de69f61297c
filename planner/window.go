package planner

import "github.com/updrift/updrift/planner/plan"

// Window asks for what a patch window needs beyond the plan itself.
type Window struct {
	// Like is a plan, as of staging, whose end becomes pins. LikeInput names its file.
	Like      *plan.Plan
	LikeInput plan.Input
	// Exact adds commands that name every build, and Backout commands that lead
	// back to the start.
	Exact, Backout bool
}
