package inventory

import (
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/internal/ansible"
	"github.com/updrift/updrift/inventory/internal/text"
	"github.com/updrift/updrift/inventory/internal/value"
	"github.com/updrift/updrift/inventory/internal/yamldoc"
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/repo"
)

// Recipe is the user's own yum or dnf steps, and the versions that packages must end on.
type Recipe struct {
	Pins  []RecipePin
	Steps []RecipeStep
	File
}

// RecipePin holds the packages that a name or glob matches to a version.
type RecipePin struct {
	Packages string
	Version  string // as typed: 1.20 is not 1.2
	At       repo.Position
}

// RecipeStep is one line of commands.
type RecipeStep struct {
	Name  string // optional
	Hosts string // an Ansible host pattern
	// Program is the step's key, yum or dnf. Line is its text for a shell to read, and may
	// have Jinja in it. A step that is written as a list has Args instead.
	Program pkgconf.Manager
	Line    string
	Args    []string
	// RepoFile is set for a step that writes that .repo file. Line is then its text.
	RepoFile string
	At       repo.Position
}

// RecipeOf returns the recipe of one command for all hosts.
func RecipeOf(args []string) *Recipe { return &Recipe{Steps: []RecipeStep{{Hosts: "all", Args: args}}} }

// maxSteps is far more than anybody writes.
const maxSteps = 2000

// LoadRecipe reads a recipe. It refuses unknown and repeated keys, since a misspelt one would drop a pin.
func LoadRecipe(path string) (*Recipe, error) {
	raw, file, err := ansible.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseRecipe(File(file), text.Decode(raw))
}

func parseRecipe(file File, source string) (*Recipe, error) {
	doc, err := yamldoc.Parse(file.Name, source)
	if err != nil {
		return nil, err
	}
	r := &Recipe{File: file}
	if len(doc.Repeats) > 0 {
		return nil, r.errorf(doc.Repeats[0], "%q is given twice; keep one", doc.Repeats[0])
	}
	if v, ok := doc.Root.Get("format_version"); ok && !strings.HasPrefix(scalarText(v)+".", "1.") {
		return nil, r.errorf(v, "format_version %q is not one that this updrift reads; it reads 1.x", scalarText(v))
	}
	if err := r.checkKeys(doc.Root, "a recipe", "pins", "steps", "format_version"); err != nil {
		return nil, err
	}
	pins, _ := doc.Root.Get("pins")
	if err := r.readPins(pins); err != nil {
		return nil, err
	}
	steps, _ := doc.Root.Get("steps")
	if len(steps.List()) == 0 {
		return nil, r.errorf(steps, "steps must be a list of at least one step, each with hosts, and yum or dnf")
	}
	if len(steps.List()) > maxSteps {
		return nil, r.errorf(steps, "the recipe has more than the limit of %d steps", maxSteps)
	}
	for _, step := range steps.List() {
		if err := r.readStep(step); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *Recipe) errorf(at Value, format string, args ...any) error {
	return yamldoc.Errorf(r.Name, value.Line(at), format, args...)
}

func (r *Recipe) position(v Value) repo.Position {
	return repo.Position{File: r.Name, Line: value.Line(v)}
}

func (r *Recipe) checkKeys(v Value, what string, known ...string) error {
	if v.Kind() != Map {
		return r.errorf(v, "%s must be a mapping with the keys %s", what, strings.Join(known, ", "))
	}
	for _, e := range value.Entries(v) {
		if !slices.Contains(known, e.Key.String()) {
			return r.errorf(e.Key, "unknown key %q; %s has %s", e.Key, what, strings.Join(known, ", "))
		}
	}
	return nil
}

func (r *Recipe) readPins(pins Value) error {
	if pins.Kind() != Map && pins.Kind() != Null {
		return r.errorf(pins, "pins must be a mapping, written PACKAGE: VERSION")
	}
	for _, e := range value.Entries(pins) {
		pin := RecipePin{Packages: scalarText(e.Key), Version: scalarText(e.Value), At: r.position(e.Key)}
		if pin.Packages == "" || pin.Version == "" {
			return r.errorf(e.Key, "a pin needs a package and one version, as in kubelet: \"1.19.16\"")
		}
		r.Pins = append(r.Pins, pin)
	}
	return nil
}

var firstSection = regexp.MustCompile(`(?m)^\[([\w.:-]+)\]`)

func (r *Recipe) readStep(v Value) error {
	keys := []string{"hosts"}
	for _, program := range pkgconf.Managers {
		keys = append(keys, string(program))
	}
	if err := r.checkKeys(v, "a step", append(keys, "repository", "name")...); err != nil {
		return err
	}
	name, _ := v.Get("name")
	hosts, _ := v.Get("hosts")
	step := RecipeStep{Name: scalarText(name), Hosts: scalarText(hosts), At: r.position(v)}
	if hosts.Kind() == List {
		step.Hosts = strings.Join(scalarTexts(hosts), ",")
	}
	if strings.Trim(step.Hosts, ",: ") == "" {
		return r.errorf(v, "the step needs hosts, an Ansible host pattern such as all")
	}
	for _, program := range pkgconf.Managers {
		command, given := v.Get(string(program))
		if given && step.Program != "" {
			return r.errorf(command, "the step has both %s and %s; keep one", step.Program, program)
		} else if given {
			step.Program, step.Line, step.Args = program, scalarText(command), scalarTexts(command)
		}
	}
	if file, given := v.Get("repository"); given {
		id := firstSection.FindStringSubmatch(scalarText(file))
		if step.Program != "" || id == nil {
			return r.errorf(file, "repository takes the text of a .repo file, after a |, and a step of its own")
		}
		step.RepoFile, step.Line = id[1]+".repo", scalarText(file)+"\n"
	}
	if step.Line == "" && (len(step.Args) == 0 || slices.Contains(step.Args, "")) {
		return r.errorf(v, "the step needs yum or dnf, with a command such as: install kubelet-1.19.16 (in quotes if it begins with {{)")
	}
	r.Steps = append(r.Steps, step)
	return nil
}

// scalarText returns a scalar as the user meant it, whatever type YAML gave it, and otherwise "".
func scalarText(v Value) string {
	switch v.Kind() {
	case String:
		return strings.TrimSpace(v.String())
	case Bool, Int, Float:
		return strings.Trim(value.Typed(v), `"'`)
	default:
		return ""
	}
}

func scalarTexts(list Value) []string {
	var texts []string
	for _, item := range list.List() {
		texts = append(texts, scalarText(item))
	}
	return texts
}
