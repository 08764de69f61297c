package inventory

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/internal/ansible"
	"github.com/updrift/updrift/inventory/internal/text"
	"github.com/updrift/updrift/inventory/internal/yamldoc"
)

// TaskFile is a list of Ansible tasks, such as an upgrade hook of OpenShift.
type TaskFile struct {
	// Modules are those that its tasks call, in order. Any key of a task that is
	// not a known keyword counts as one, so that none is missed.
	Modules []string
	File
}

// LoadTaskFile reads a file of tasks. It follows no include.
func LoadTaskFile(path string) (*TaskFile, error) {
	raw, file, err := ansible.ReadFile(path)
	if err != nil {
		return nil, err
	}
	doc, err := yamldoc.Parse(path, text.Decode(raw))
	if err != nil {
		return nil, err
	}
	if kind := doc.Root.Kind(); kind != List && kind != Null {
		return nil, fmt.Errorf("%s: is not a list of tasks", path)
	}
	return &TaskFile{modulesOf(doc.Root), File(file)}, nil
}

var taskKeywords = strings.Fields(`name when tags vars args register loop loop_control until retries delay changed_when failed_when
	ignore_errors ignore_unreachable any_errors_fatal become become_user become_method delegate_to run_once connection
	environment no_log async poll check_mode throttle`)

func modulesOf(tasks Value) []string {
	var modules []string
	for _, task := range tasks.List() {
		for _, key := range task.Keys() {
			switch body, _ := task.Get(key); {
			case key == "block" || key == "rescue" || key == "always":
				modules = append(modules, modulesOf(body)...)
			case key == "local_action" || key == "action":
				if module, ok := body.Get("module"); ok {
					body = module
				}
				module, _, _ := strings.Cut(strings.TrimSpace(body.String()), " ")
				modules = append(modules, module)
			case !slices.Contains(taskKeywords, key) && !strings.HasPrefix(key, "with_"):
				modules = append(modules, strings.TrimPrefix(key, "ansible.builtin."))
			}
		}
	}
	return modules
}
