package compose

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// Downloads outlines the package files that a plan needs. Unless they are checked, the list is what the reader came for, and is never cut.
func Downloads(files *plan.Downloads) outline.Document {
	var size int64
	for _, f := range files.Files {
		size += f.Size
	}
	byRepo := groupBy(files.Files, func(f plan.File) string { return f.Repo })
	d := outline.Document{Title: "updrift downloads", Tally: commas(outline.Count(len(files.Files), "file"), yumSize(size)), Whole: files.Check == nil}
	var lead blocks
	if files.Partial {
		lead.field("Partial", "The plan stops, or leaves hosts unplanned, so a whole run needs more than these files.")
	}
	status := outline.Passed
	if files.Check != nil {
		d.Title, d.Tally = "Package files", commas(d.Tally, countedAs(len(files.Missing), "missing"))
		d.Verdict, d.Meaning, status = judgeFiles(files.Check)
		lead.list("Missing", each(only(files.Faults, func(f plan.FileFault) bool { return f.Kind != plan.FileUnchecked }), faultText))
		lead.list("Not looked for", distinct(each(only(files.Faults, func(f plan.FileFault) bool { return f.Kind == plan.FileUnchecked }),
			func(f plan.FileFault) string { return f.Repo + ": " + f.Error })))
	}
	d.Lead = lead
	s := outline.Section{Title: "Files", Noun: "file", Weight: outline.Essential}
	for _, same := range byRepo {
		var b blocks
		b.listing("", "", each(same, func(f plan.File) string { return f.Path })...)
		s.Items = append(s.Items, outline.Item{Title: same[0].Repo, Blocks: b, Stands: len(same)})
	}
	d.Sections = []outline.Section{s}
	d.Cases = slices.Concat([]outline.Case{verdictCase(d, status)}, fileCases(files))
	return d
}

func faultText(f plan.FileFault) string { return fmt.Sprintf("%s in %s: %s.", f.Path, f.Repo, f) }

func judgeFiles(c *plan.Check) (outline.Badge, string, outline.Status) {
	switch {
	case len(c.Missing) > 0:
		return outline.Badge{Word: "missing", Tone: outline.Bad}, "The repositories lack files that the run needs.", outline.Failed
	case len(c.Faults) > 0:
		return outline.Badge{Word: "unknown", Tone: outline.Caution}, "Not every file could be looked for.", outline.Undecided
	}
	return outline.Badge{Word: "complete", Tone: outline.Good}, "The repositories have every file that the plan needs.", outline.Passed
}

func fileCases(files *plan.Downloads) []outline.Case {
	faults := map[plan.File]plan.FileFault{}
	if files.Check != nil {
		for _, f := range files.Faults {
			faults[f.File] = f
		}
	}
	return each(files.Files, func(f plan.File) outline.Case {
		c := outline.Case{Suite: "updrift.files", Name: f.Repo + "/" + f.Path, Message: string(f.Package)}
		if fault, found := faults[f]; found {
			c.Status, c.Message, c.Body = outline.Failed, faultText(fault), []outline.Block{outline.Note(string(f.Package))}
			if fault.Kind == plan.FileUnchecked {
				c.Status = outline.Undecided
			}
		}
		return c
	})
}
