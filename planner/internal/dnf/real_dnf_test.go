package dnf

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
)

var (
	seed  = flag.Int("seed", 1000, "of the cases that real dnf is given")
	cases = flag.Int("cases", 100, "how many of them; a sixth as many tasks are run by Ansible")
)

// TestRealDNF generates cases, lets real dnf answer them, and holds the resolver to that.
func TestRealDNF(t *testing.T) {
	tools := filepath.Join(repotest.Recorded(t), "..", "tools")
	if _, err := exec.LookPath("dnf"); err != nil || os.Geteuid() != 0 {
		t.Skip("recording needs root, dnf, dnf-plugins-core and ansible-core")
	}
	run := func(input []byte, tool string, args ...string) []byte {
		cmd := exec.CommandContext(t.Context(), filepath.Join(tools, tool), args...)
		cmd.Stdin, cmd.Stderr = bytes.NewReader(input), t.Output()
		return must(cmd.Output())
	}
	generated := slices.Concat(
		run(nil, "generate-dnf-cases", "--seed", strconv.Itoa(*seed), "--count", strconv.Itoa(*cases)),
		run(nil, "generate-dnf-cases", "--seed", strconv.Itoa(*seed), "--count", strconv.Itoa(*cases/6), "--ansible"),
	)
	agree(t, newCorpus(""), run(generated, "record-dnf"))
}
