package fixes

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// excludeKey matches the start of the option in each way that yum reads it.
const excludeKey = `^exclude\s*[=:]`

// header and inSection are sed addresses for the action's section of its file.
func (a action) header() string    { return `/^\[` + sedLiteral(a.section) + `\]/` }
func (a action) inSection() string { return a.header() + `,/^\[/` }

// addWords puts the words first, since the line may end in a comment.
func (a action) addWords() []string {
	words := strings.NewReplacer(`\`, `\\`, `&`, `\&`, `/`, `\/`).Replace(strings.Join(a.values, " "))
	return []string{
		shell("sed", "-n", "-E", a.inSection()+"p", a.file) + " | " + shell("grep", "-qi", excludeKey) + " || " +
			shell("sed", "-i", "-E", a.header()+"a exclude=", a.file),
		shell("sed", "-i", "-E", a.inSection()+"s/"+excludeKey+"/&"+words+" /I", a.file),
	}
}

func (a action) removeWords() []string {
	var commands []string
	for _, word := range a.values {
		script := a.inSection() + `{/^(exclude|\s)/Is/(^\w+\s*[=:]|[,[:space:]])` + sedLiteral(word) + `([,[:space:]]|$)/\1/g}`
		commands = append(commands, shell("sed", "-i", "-E", script, a.file))
	}
	return commands
}

func switchPlugin(value string) string {
	return shell("sed", "-i", "-E", `s/^enabled\s*=.*/enabled = `+value+"/", lockConf)
}

// addLines starts with an empty line, in case the file's last one is not ended.
func (a action) addLines() []string {
	return []string{shell(append([]string{"printf", `\n%s`}, append(slices.Clone(a.values), "")...)...) + " >> " + shell(a.file)}
}

func (a action) removeLines() []string {
	var commands []string
	for _, line := range a.values {
		commands = append(commands, shell("sed", "-i", "-E", `/^\s*`+sedLiteral(line)+`\s*$/d`, a.file))
	}
	return commands
}

// switchRepos goes through subscription-manager for the file that it owns,
// since it writes that file anew.
func (a action) switchRepos(verb string) []string {
	if path.Base(a.file) != "redhat.repo" {
		return []string{shell(append([]string{"yum-config-manager", "--" + verb}, a.values...)...)}
	}
	words := []string{"subscription-manager", "repos"}
	for _, id := range a.values {
		words = append(words, "--"+verb+"="+id)
	}
	return []string{shell(words...)}
}

func yumLine(args []string) string { return shell(append([]string{"yum", "-y"}, args...)...) }

func sedLiteral(s string) string { return strings.ReplaceAll(regexp.QuoteMeta(s), "/", `\/`) }

var plainWord = regexp.MustCompile(`^[A-Za-z0-9_./:=,+@%-]+$`)

// shell quotes words for a POSIX shell. Single quotes read better in a ticket
// than a backslash before every special character.
func shell(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
