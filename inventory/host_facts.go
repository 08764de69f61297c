package inventory

import (
	"encoding/json"
	"fmt"

	"github.com/updrift/updrift/inventory/internal/capture"
	"github.com/updrift/updrift/inventory/internal/hostfs"
	"github.com/updrift/updrift/inventory/internal/text"
)

// setupFacts are those of Ansible's facts that a plan needs itself.
type setupFacts struct {
	Kernel  string `json:"ansible_kernel"`
	Machine string `json:"ansible_machine"`
}

// readSetupFacts returns the object under "ansible_facts", or nil if there is no facts.json.
func readSetupFacts(tree *hostfs.Tree) (all json.RawMessage, needed setupFacts, err error) {
	if !tree.Exists(capture.SetupFile) {
		return nil, needed, nil
	}
	raw, err := tree.Bytes(capture.SetupFile, hostfs.MaxSetting)
	if err != nil {
		return nil, needed, err
	}
	var file struct {
		Facts json.RawMessage `json:"ansible_facts"`
	}
	if err = json.Unmarshal([]byte(text.Decode(raw)), &file); err == nil {
		err = json.Unmarshal(file.Facts, &needed)
	}
	if err != nil {
		return nil, needed, fmt.Errorf(`%s is not {"ansible_facts": {...}}, as "ansible HOST -m setup --tree DIR" writes it: %w`, capture.SetupFile[1:], err)
	}
	return file.Facts, needed, nil
}
