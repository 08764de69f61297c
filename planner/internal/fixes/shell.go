package fixes

import (
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/prose"
)

// excludeKey matches the start of the option in each way that yum reads it.
const excludeKey = `^exclude\s*[=:]`

const mainSection = "main"

// place is a section of a file.
type place struct{ file, section string }

// header and inSection are sed addresses for the action's section of its file.
func (a place) header() string    { return `/^\[` + sedLiteral(a.section) + `\]/` }
func (a place) inSection() string { return a.header() + `,/^\[/` }

// addWords puts the words first, since the line may end in a comment.
func (a place) addWords(values []string) []string {
	words := strings.NewReplacer(`\`, `\\`, `&`, `\&`, `/`, `\/`).Replace(strings.Join(values, " "))
	return []string{
		prose.Shell("sed", "-n", "-E", a.inSection()+"p", a.file) + " | " + prose.Shell("grep", "-qi", excludeKey) + " || " +
			prose.Shell("sed", "-i", "-E", a.header()+"a exclude=", a.file),
		prose.Shell("sed", "-i", "-E", a.inSection()+"s/"+excludeKey+"/&"+words+" /I", a.file),
	}
}

func (a place) removeWords(values []string) []string {
	var commands []string
	for _, word := range values {
		script := a.inSection() + `{/^(exclude|\s)/Is/(^\w+\s*[=:]|[,[:space:]])` + sedLiteral(word) + `([,[:space:]]|$)/\1/g}`
		commands = append(commands, prose.Shell("sed", "-i", "-E", script, a.file))
	}
	return commands
}

func switchPlugin(conf, value string) string {
	return prose.Shell("sed", "-i", "-E", `s/^enabled\s*=.*/enabled = `+value+"/", conf)
}

// addLines starts with an empty line, in case the file's last one is not ended.
func addLines(file string, values []string) []string {
	return []string{prose.Shell(append([]string{"printf", `\n%s`}, append(slices.Clone(values), "")...)...) + " >> " + prose.Shell(file)}
}

func removeLines(file string, values []string) []string {
	var commands []string
	for _, line := range values {
		commands = append(commands, prose.Shell("sed", "-i", "-E", `/^\s*`+sedLiteral(line)+`\s*$/d`, file))
	}
	return commands
}

func yumLine(args []string) string { return prose.Shell(append([]string{"yum", "-y"}, args...)...) }

func sedLiteral(s string) string { return strings.ReplaceAll(regexp.QuoteMeta(s), "/", `\/`) }
