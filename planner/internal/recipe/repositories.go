package recipe

import (
	"errors"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/tasks"
)

// RepoFiles reads .repo files as some hosts would. Its errors say why one is not known.
type RepoFiles interface {
	Fetch(url string) (text string, err error)
	Write(file, text string) (replay.Op, error)
}

// AddsRepos reports whether a step may need RepoFiles.
func (w Written) AddsRepos() bool { return w.RepoFile != "" || strings.Contains(w.Line, "--add-repo") }

// repoURL returns the URL of `config-manager --add-repo URL`, or "" for any other command.
func repoURL(args []string) (string, error) {
	words := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return slices.Contains([]string{"-y", "--assumeyes", "-q", "--quiet"}, arg) })
	at := slices.IndexFunc(words, func(word string) bool { return word == "--add-repo" || strings.HasPrefix(word, "--add-repo=") })
	if at < 0 {
		return "", nil
	}
	if url, joined := strings.CutPrefix(words[at], "--add-repo="); joined {
		words = slices.Replace(words, at, at+1, "--add-repo", url)
	}
	if len(words) != 3 || words[0] != "config-manager" || at != 1 || !strings.Contains(words[2], "://") {
		return "", errors.New("give config-manager --add-repo one URL, and no other option")
	}
	return words[2], nil
}

func addRepo(files RepoFiles, url string) (op replay.Op, err error) {
	file, text := tasks.AddedRepo(url)
	if text == "" {
		if text, err = files.Fetch(url); err != nil {
			return nil, err
		}
	}
	return files.Write(file, text)
}
