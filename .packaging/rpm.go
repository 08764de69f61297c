package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/google/rpmpack"
)

const description = `updrift reads an Ansible inventory, each host's installed packages and the yum
repositories' metadata. It replays an upgrade's transactions as yum would, and
reports drift against the pins, its cause and a fix. It changes no host.`

// writeRPM keeps to what rpm 4.11, on EL7, reads: a gzip payload, and no weak
// or rich dependencies.
func (r release) writeRPM(arch string, binary []byte) error {
	rpm, err := rpmpack.NewRPM(rpmpack.RPMMetaData{
		Name: "updrift", Epoch: rpmpack.NoEpoch, Release: "1", Arch: arch,
		// An RPM's version has no dash, and a tilde sorts 1.1.0~rc1 before 1.1.0.
		Version:     strings.ReplaceAll(r.version, "-", "~"),
		Summary:     "Predict what a pinned yum upgrade will really install",
		Description: description,
		Group:       "Applications/System",
		Licence:     "Unspecified",
		BuildHost:   "localhost",
		BuildTime:   r.time,
		Compressor:  "gzip",
	})
	if err != nil {
		return err
	}
	files, err := r.shellFiles()
	if err != nil {
		return err
	}
	for _, f := range append(files, rpmpack.RPMFile{Name: "/usr/bin/updrift", Body: binary, Mode: 0o755}) {
		f.Owner, f.Group, f.MTime = "root", "root", uint32(r.time.Unix())
		rpm.AddFile(f)
	}
	var data bytes.Buffer
	if err := rpm.Write(&data); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(r.dist, fmt.Sprintf("updrift-%s.%s.rpm", rpm.FullVersion(), arch)), data.Bytes(), 0o644)
}

// shellFiles asks updrift for its man page and its completions.
func (r release) shellFiles() (files []rpmpack.RPMFile, err error) {
	for command, f := range map[string]rpmpack.RPMFile{
		"man":             {Name: "/usr/share/man/man1/updrift.1", Type: rpmpack.DocFile},
		"completion bash": {Name: "/usr/share/bash-completion/completions/updrift"},
		"completion zsh":  {Name: "/usr/share/zsh/site-functions/_updrift"},
		"completion fish": {Name: "/usr/share/fish/vendor_completions.d/updrift.fish"},
	} {
		if f.Body, err = exec.Command(r.updrift, strings.Fields(command)...).Output(); err != nil {
			return nil, fmt.Errorf("%s %s: %w", r.updrift, command, err)
		}
		f.Mode = 0o644
		files = append(files, f)
	}
	return files, nil
}
