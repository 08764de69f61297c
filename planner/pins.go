package planner

import (
	"fmt"

	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/plan"
)

// statedPins checks the user's pins. An error about a pin with no source is a UsageError.
func statedPins(given []plan.Pin) ([]goal.Pin, error) {
	var pins []goal.Pin
	versions := map[string]string{}
	for _, p := range given {
		pin, err := goal.NewPin(p.Packages, p.Version)
		if other, again := versions[p.Packages]; err == nil && again && other != p.Version {
			err = fmt.Errorf("%s is pinned to both %s and %s; keep one", p.Packages, other, p.Version)
		}
		if err != nil {
			return nil, located(p.Source, err)
		}
		pin.Source, versions[p.Packages] = p.Source, p.Version
		pins = append(pins, pin)
	}
	return pins, nil
}

// located puts an error at its place in a file. With none, it comes from the options.
func located(at *plan.Source, err error) error {
	if at == nil {
		return &UsageError{err.Error()}
	}
	return fmt.Errorf("%s: %w", at, err)
}
