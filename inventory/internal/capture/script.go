package capture

import (
	_ "embed" // the collector
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/updrift/updrift/inventory/internal/dnfconf"
	"github.com/updrift/updrift/inventory/internal/history"
	"github.com/updrift/updrift/inventory/internal/hostfs"
	"github.com/updrift/updrift/inventory/internal/pkglist"
	"github.com/updrift/updrift/inventory/internal/yumconf"
)

//go:embed collect.sh
var script string

// Script returns the collector, a POSIX shell script.
func Script() string {
	var options []string
	for line := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(append(yumconf.Keys(), dnfconf.Keys()...)))), 6) {
		options = append(options, strings.Join(line, " "))
	}
	return strings.NewReplacer(
		"@OPTIONS@", strings.Join(options, "\n"), "@HISTORY@", strings.TrimSpace(history.Query),
		"@QUERYFORMAT@", pkglist.QueryFormat, "@DNFFORMAT@", pkglist.DNFQueryFormat, "@LABELFORMAT@", pkglist.LabelQueryFormat,
	).Replace(script)
}

const packedStart, packedEnd = "@packed", "@packed-end"

// packingScript is the collector as Ansible runs it. Where the host can, it compresses
// its output, which is several megabytes, and keeps it safe from a terminal.
func packingScript() string {
	return "collect() {\n" + Script() + `}
if command -v gzip >/dev/null && command -v base64 >/dev/null; then
	echo ` + packedStart + ` && collect "$@" | gzip -c | base64 && echo ` + packedEnd + `
else
	collect "$@"
fi
`
}

// unpack returns the collector's output, given what packingScript printed.
func unpack(printed string) (string, error) {
	if IsOutput(printed) {
		return printed, nil
	}
	_, packed, started := strings.Cut(printed, packedStart)
	packed, _, ended := strings.Cut(packed, packedEnd)
	if !started || !ended {
		return "", errors.New("the collector did not run to its end")
	}
	var output strings.Builder
	r, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	if err == nil {
		_, err = io.Copy(&output, io.LimitReader(r, hostfs.MaxText))
	}
	if err != nil {
		return "", fmt.Errorf("the collector's output is damaged: %w", err)
	}
	return output.String(), nil
}
