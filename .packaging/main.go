// Packaging finishes `make dist`: it wraps each Linux binary in an RPM and writes
// the checksums. It is a module of its own, to keep its libraries out of updrift's.
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"time"
)

// release is what is being packaged.
type release struct {
	version string
	time    time.Time
	// updrift runs on this machine, and prints the man page and the completions.
	updrift string
	dist    string
}

func main() {
	log.SetFlags(0)
	var r release
	flag.StringVar(&r.version, "version", "", "the `version` in the binaries' names")
	flag.StringVar(&r.updrift, "updrift", "", "a `binary` that runs on this machine")
	flag.StringVar(&r.dist, "dist", "", "the `directory` of the binaries")
	seconds := flag.Int64("time", 0, "the time of every file, in `seconds` since 1970")
	flag.Parse()
	r.time = time.Unix(*seconds, 0)
	if err := r.finish(); err != nil {
		log.Fatal("packaging: ", err)
	}
}

func (r release) finish() error {
	for goArch, rpmArch := range map[string]string{"amd64": "x86_64", "arm64": "aarch64"} {
		binary, err := os.ReadFile(filepath.Join(r.dist, "updrift-"+r.version+"-linux-"+goArch))
		if errors.Is(err, fs.ErrNotExist) {
			continue // not among PLATFORMS
		}
		if err != nil {
			return err
		}
		if err := r.writeRPM(rpmArch, binary); err != nil {
			return err
		}
	}
	return writeChecksums(r.dist)
}

// writeChecksums lists a directory's files as sha256sum does.
func writeChecksums(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), entry.Name())
	}
	fmt.Print(&sums)
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), sums.Bytes(), 0o644)
}
