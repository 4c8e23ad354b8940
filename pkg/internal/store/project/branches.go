package project

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/effect"
)

// Branches returns the branch that is checked out in the work tree around dir, and the
// one that the remote called origin has as its main one. Each is "" if there is none,
// as the first is before a branch's first commit.
func Branches(dir string) (current, main string) {
	root := Root(dir)
	repository := Repository(root)
	symbolic := func(file, prefix string) string {
		if name, ok := strings.CutPrefix(strings.TrimSpace(readSmall(file)), "ref: "+prefix); ok {
			return name
		}
		return ""
	}
	current = symbolic(filepath.Join(cmp.Or(linkedGitDir(root), repository), "HEAD"), "refs/heads/")
	if tips(repository)["refs/heads/"+current] == "" {
		current = ""
	}
	return current, symbolic(filepath.Join(repository, "refs/remotes/origin/HEAD"), "refs/remotes/origin/")
}

// Unpushed returns a repository in the tree or the trees that a pattern names, if one has
// a stash or a branch whose last commit is no remote branch's. Its search is bounded,
// since a call waits for it.
func Unpushed(pattern string) string {
	const mostFolders = 5000
	queue, _ := filepath.Glob(pattern) // a malformed pattern is a name
	queue = append(queue, pattern)
	for i := 0; i < min(len(queue), mostFolders); i++ {
		if info, err := os.Lstat(queue[i]); err != nil || !info.IsDir() {
			continue
		}
		entries, _ := os.ReadDir(queue[i]) // what cannot be read cannot be deleted
		for _, e := range entries {
			switch path := filepath.Join(queue[i], e.Name()); {
			case !e.IsDir():
			case e.Name() == ".git" && hasOwnCommits(path):
				return queue[i]
			case e.Name() != ".git" && !effect.IsRegenerable(e.Name()):
				queue = append(queue, path)
			}
		}
	}
	return ""
}

func hasOwnCommits(repository string) bool {
	var own, pushed []string
	for name, commit := range tips(repository) {
		if strings.HasPrefix(name, "refs/heads/") || name == "refs/stash" {
			own = append(own, commit)
		} else if strings.HasPrefix(name, "refs/remotes/") {
			pushed = append(pushed, commit)
		}
	}
	return slices.ContainsFunc(own, func(commit string) bool { return !slices.Contains(pushed, commit) })
}

// tips returns the commit of each of a repository's refs.
func tips(repository string) map[string]string {
	commits := map[string]string{}
	for line := range strings.Lines(readSmall(filepath.Join(repository, "packed-refs"))) {
		commit, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		commits[name] = commit
	}
	// A ref that cannot be read is as good as none.
	_ = fs.WalkDir(os.DirFS(repository), "refs", func(name string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			commits[name] = strings.TrimSpace(readSmall(filepath.Join(repository, name)))
		}
		return nil
	})
	return commits
}
