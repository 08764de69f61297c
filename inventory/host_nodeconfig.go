package inventory

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/updrift/updrift/inventory/internal/hostfs"
)

const (
	nodeConfigFile    = "/etc/origin/node/node-config.yaml"
	maxNodeConfigSize = 1 << 20
)

// NodeConfig is what an upgrade may lose or change of a node's node-config.yaml.
type NodeConfig struct {
	NodeName         string
	Labels           map[string]string   // from the kubelet argument node-labels
	KubeletArguments map[string][]string // node-labels among them
	ImageFormat      string              // such as openshift3/ose-${component}:${version}
	ImageLatest      bool
}

// readNodeConfig returns nil if the file was not captured.
func readNodeConfig(tree *hostfs.Tree) (*NodeConfig, error) {
	content, err := tree.Text(nodeConfigFile)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, hostfs.ErrDangling) || err == nil && strings.TrimSpace(content) == "":
		return nil, nil
	case err != nil:
		return nil, err
	case len(content) > maxNodeConfigSize:
		return nil, fmt.Errorf("%s: is larger than the limit of %d MiB", nodeConfigFile, maxNodeConfigSize>>20)
	}
	var file struct {
		NodeName         string                     `yaml:"nodeName"`
		KubeletArguments map[string]kubeletArgument `yaml:"kubeletArguments"`
		ImageConfig      struct {
			Format string
			Latest bool
		} `yaml:"imageConfig"`
	}
	if err := yaml.Unmarshal([]byte(content), &file); err != nil {
		return nil, fmt.Errorf("%s: %w", nodeConfigFile, err)
	}
	c := &NodeConfig{file.NodeName, map[string]string{}, map[string][]string{}, file.ImageConfig.Format, file.ImageConfig.Latest}
	for name, values := range file.KubeletArguments {
		c.KubeletArguments[name] = values
	}
	for label := range strings.SplitSeq(strings.Join(c.KubeletArguments["node-labels"], ","), ",") {
		if key, value, _ := strings.Cut(strings.TrimSpace(label), "="); key != "" {
			c.Labels[key] = value
		}
	}
	return c, nil
}

// kubeletArgument is a list of strings, or one typed without its brackets.
type kubeletArgument []string

func (a *kubeletArgument) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		*a = []string{n.Value}
		return nil
	}
	return n.Decode((*[]string)(a))
}
