package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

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
			Usage: "write to `FILE`, FORMAT=FILE or -; it may be repeated; .gz and .zst compress"},
		&cli.BoolFlag{Name: "verbose", Category: "Output", DisableDefaultText: true, Usage: "print the whole report, and not one screen of it"},
	}
}

// destination is a report to write.
type destination struct {
	format report.Format
	outputFile
}

// outputs are the reports that a command line asks for.
type outputs []destination

// parseOutputs reads the flags of outputFlags. Call it before any long work.
func parseOutputs(c *cli.Context) (outputs, error) {
	values := c.StringSlice("output")
	if len(values) == 0 {
		values = []string{standardStream}
	}
	var all outputs
	for _, value := range values {
		format, name, err := formatOf(c, value, len(values) == 1)
		if err != nil {
			return nil, err
		}
		if name == "" {
			return nil, usagef("-o %q: give each report a file of its own", value)
		}
		file, err := newOutputFile(c, name, report.Recognize)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(all, func(d destination) bool { return d.path == file.path }) {
			return nil, usagef("-o %q: give each report a file of its own", value)
		}
		if c.Bool("show-secrets") {
			file.mode = ownerOnly
		}
		all = append(all, destination{format, file})
	}
	return all, nil
}

// formatOf reads one -o. Among several, --format is for those whose extension says nothing.
func formatOf(c *cli.Context, value string, alone bool) (format report.Format, name string, err error) {
	_, plain := compressionOf(value)
	format, known := report.FormatOf(plain)
	if c.IsSet("format") {
		chosen, err := report.ParseFormat(c.String("format"))
		if err != nil {
			return "", "", usagef("%v", err)
		}
		if alone || !known {
			format = chosen
		}
	}
	if prefix, name, ok := strings.Cut(value, "="); ok {
		if format, err := report.ParseFormat(prefix); err == nil {
			return format, name, nil
		}
	}
	return cmp.Or(format, report.Table), value, nil
}

// renderer writes one document in a format.
type renderer func(io.Writer, report.Format, report.Options) error

func (all outputs) write(c *cli.Context, render renderer) error {
	for _, d := range all {
		var options report.Options
		if d.path == standardStream {
			options = terminalOptions(c.App.Writer)
		}
		options.Verbose = c.Bool("verbose")
		if err := d.write(c, func(w io.Writer) error { return render(w, d.format, options) }); err != nil {
			return err
		}
	}
	return nil
}

func (all outputs) writePlan(c *cli.Context, p *plan.Plan) error {
	return all.write(c, func(w io.Writer, f report.Format, o report.Options) error { return report.Plan(w, p, f, o) })
}

func terminalOptions(w io.Writer) report.Options {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return report.Options{}
	}
	width, _, _ := term.GetSize(int(file.Fd())) // 0, the default, on an error
	return report.Options{Colour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb", Width: width}
}

// readPlan reads a saved plan, compressed or not, from a file, or from standard input for "-".
func readPlan(path string) (*plan.Plan, error) {
	file := os.Stdin
	if path != standardStream {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
	}
	if info, err := file.Stat(); err == nil && info.Size() > plan.MaxBytes {
		return nil, fmt.Errorf("%s: %w", path, plan.ErrTooLarge)
	}
	content, err := unpacked(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	p, err := plan.Read(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}
