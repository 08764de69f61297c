package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report"
)

const standardStream = "-"

func outputFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "format", Category: "Output",
			Usage: "`FORMAT` is table, json, yaml, text, markdown, jira, html or junit (default: by -o's extension, else table)"},
		&cli.StringSliceFlag{Name: "output", Aliases: []string{"o"}, Category: "Output", KeepSpace: true,
			Usage: "write to `FILE`, or to FORMAT=FILE; repeat it for several formats, with - for standard output"},
	}
}

// destination is a report to write.
type destination struct {
	format report.Format
	path   string
}

// outputs are the reports that a command line asks for.
type outputs []destination

// parseOutputs reads the flags of outputFlags. Call it before any long work.
func parseOutputs(c *cli.Context) (outputs, error) {
	paths := c.StringSlice("output")
	if len(paths) == 0 {
		paths = []string{standardStream}
	}
	var all outputs
	taken := map[string]bool{}
	for _, path := range paths {
		d := destination{report.Table, path}
		byExtension, known := report.FormatOf(path)
		if known {
			d.format = byExtension
		}
		if c.IsSet("format") {
			format, err := report.ParseFormat(c.String("format"))
			if err != nil {
				return nil, usageError{err}
			}
			if !known || len(paths) == 1 {
				d.format = format
			}
		}
		if name, file, ok := strings.Cut(path, "="); ok {
			if format, err := report.ParseFormat(name); err == nil {
				d = destination{format, file}
			}
		}
		if d.path == "" || taken[filepath.Clean(d.path)] {
			return nil, usagef("-o %q: give each report a file of its own", path)
		}
		if err := checkWritable(c, d.path); err != nil {
			return nil, err
		}
		taken[filepath.Clean(d.path)] = true
		all = append(all, d)
	}
	return all, nil
}

// checkWritable refuses a report that has no directory, or would replace one of the command's inputs.
func checkWritable(c *cli.Context, path string) error {
	if _, err := os.Stat(filepath.Dir(path)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: there is no directory %s", path, filepath.Dir(path))
	}
	inputs := slices.Concat(c.Args().Slice(), c.StringSlice("inventory"), c.StringSlice("vault-password-file"),
		[]string{c.String("recipe"), c.String("waivers"), c.String("nodes"), c.String("host")})
	old, _ := os.Stat(path)
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && path != standardStream && info.Mode().IsRegular() && os.SameFile(old, info) {
			return usagef("-o %s would overwrite an input; name another file", path)
		}
	}
	return nil
}

// renderer writes one document in a format.
type renderer func(io.Writer, report.Format, report.Options) error

func (all outputs) write(c *cli.Context, render renderer) error {
	for _, d := range all {
		var options report.Options
		if d.path == standardStream {
			options = terminalOptions(c.App.Writer)
		}
		var text bytes.Buffer
		if err := render(&text, d.format, options); err != nil {
			return err
		}
		if err := writeTo(c, d.path, text.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

func (all outputs) writePlan(c *cli.Context, p *plan.Plan) error {
	return all.write(c, func(w io.Writer, f report.Format, o report.Options) error { return report.Plan(w, p, f, o) })
}

// writeTo replaces a file atomically. Devices and pipes are written in place.
func writeTo(c *cli.Context, path string, data []byte) (err error) {
	if path == standardStream {
		_, err = c.App.Writer.Write(data)
		return err
	}
	if info, statErr := os.Stat(path); statErr == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666)
	}
	if target, linkErr := filepath.EvalSymlinks(path); linkErr == nil {
		path = target
	}
	if err = renameio.WriteFile(path, data, 0o666, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func terminalOptions(w io.Writer) report.Options {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return report.Options{}
	}
	width, _, _ := term.GetSize(int(file.Fd())) // 0, the default, on an error
	return report.Options{Colour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb", Width: width}
}

// readPlan reads a saved plan from a file, or from standard input for "-".
func readPlan(path string) (*plan.Plan, error) {
	file := os.Stdin
	if path != standardStream {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
	}
	p, err := plan.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}
