package openshift

import (
	"fmt"

	"github.com/updrift/updrift/planner/plan"
)

// detail is what a plan says of a host beyond its packages.
type detail struct {
	roles  []string
	images []plan.Image
}

func (d detail) Key() string { return fmt.Sprintf("%q %#v", d.roles, d.images) }

func (d detail) Write(g *plan.Group) { g.Roles, g.Images = d.roles, append(g.Images, d.images...) }
