package checkpoint

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/pmode/pmode/pkg/internal/store/gitfile"
)

// refs is what the project's repository holds besides files. It is stored as an object, in JSON.
type refs struct {
	Head     string          `json:"head"` // a branch, or else a commit
	Branches map[Path]string `json:"branches,omitzero"`
	Stashes  []stash         `json:"stashes,omitzero"` // newest first
	Staged   map[Path]string `json:"staged,omitzero"`  // "MODE,OBJECT"; the mode of a deletion is 000000
}

type stash struct {
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
}

// RefChange is a change of the repository's branches, HEAD, stashes or staged versions.
type RefChange struct {
	Before Sum `json:"before"`
	After  Sum `json:"after"`
	// Pack holds, in git's own format, the objects that only Before led to.
	Pack Sum `json:"pack,omitzero"`
}

// Sums returns the objects that c relies on.
func (c RefChange) Sums() []Sum { return []Sum{c.Before, c.After, c.Pack} }

// lastRefs is what the last look at the repository found.
type lastRefs struct {
	Stamp uint64 `json:"stamp"` // of git's files
	Refs  Sum    `json:"refs"`
}

func (s *Store) lastRefsPath() string { return filepath.Join(s.Dir, "refs.json") }

func (s *Store) loadLastRefs() (last lastRefs) {
	if data, err := readFile(s.lastRefsPath(), 4096); err != nil || json.Unmarshal(data, &last) != nil {
		return lastRefs{}
	}
	return last
}

// ScanRefs returns how the repository has changed since the last call, or nil. It starts git
// only if one of git's files has changed. Without git, or a repository, nothing ever changes.
func (s *Store) ScanRefs(ctx context.Context) *RefChange {
	last, now := s.loadLastRefs(), lastRefs{Stamp: s.refsStamp()}
	if now.Stamp == last.Stamp {
		return nil
	}
	after, err := s.askGit(ctx)
	if err == nil {
		data, _ := json.Marshal(after) // strings always encode
		now.Refs, _ = s.save(data, s.MaxSize)
	} else if ctx.Err() != nil {
		return nil // the next checkpoint tries again
	}
	data, _ := json.Marshal(now)
	_ = Replace(s.lastRefsPath(), data) // then the change is reported once more
	before, err := s.readRefs(last.Refs)
	if err != nil || now.Refs == last.Refs || now.Refs == (Sum{}) {
		return nil
	}
	return &RefChange{last.Refs, now.Refs, s.pack(ctx, before, after)}
}

// refsStamp sums up the files that git replaces when it changes any of the refs.
func (s *Store) refsStamp() (sum uint64) {
	add := func(path string, _ fs.DirEntry, _ error) error {
		var stat unix.Stat_t
		if statAt(unix.AT_FDCWD, path, &stat) == nil {
			sum = sum*31 + stamp(&stat)
		}
		return nil
	}
	own, common := gitfile.Dirs(s.Root)
	for _, path := range []string{
		own + "/HEAD", own + "/index", own + "/reftable/tables.list",
		common + "/packed-refs", common + "/logs/refs/stash", common + "/reftable/tables.list", common + "/refs/heads",
	} {
		_ = filepath.WalkDir(path, add) // add never fails
	}
	return sum
}

func (s *Store) readRefs(sum Sum) (r refs, err error) {
	data, err := s.Read(sum)
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	return r, err
}

// git returns a command that only reads the repository, and starts none of the programs that its config names.
func (s *Store) git(ctx context.Context, args ...string) *exec.Cmd {
	args = append([]string{"-c", "core.fsmonitor=", "-c", "protocol.allow=never"}, args...)
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env = s.Root, []string{
		"HOME=" + s.Home, "XDG_CONFIG_HOME=" + s.ConfigHome, "GIT_CEILING_DIRECTORIES=" + filepath.Dir(s.Root),
		"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=",
	}
	return cmd
}

func (s *Store) askGit(ctx context.Context) (refs, error) {
	var branches, stashes, staged []byte
	var err error
	var running sync.WaitGroup
	// These two fail where there is no stash, or no commit yet.
	running.Go(func() { stashes, _ = s.git(ctx, "rev-list", "-g", "--format=%s", "refs/stash", "--").Output() })
	running.Go(func() {
		staged, _ = s.git(ctx, "diff-index", "--cached", "-z", "--ignore-submodules", "HEAD", "--").Output()
	})
	branches, err = s.git(ctx, "for-each-ref", "--format=%(HEAD)%(objectname) %(refname)", "refs/heads").Output()
	running.Wait()

	own, _ := gitfile.Dirs(s.Root)
	head, _ := readFile(own+"/HEAD", 4096) // git has failed too, then
	r := refs{Branches: map[Path]string{}, Staged: map[Path]string{}}
	r.Head = strings.TrimPrefix(strings.TrimSpace(string(head)), "ref: ")
	for line := range strings.Lines(string(branches)) {
		commit, name, _ := strings.Cut(strings.TrimSuffix(line[1:], "\n"), " ")
		if r.Branches[Path(name)] = commit; line[0] == '*' {
			r.Head = name
		}
	}
	for lines := strings.Split(string(stashes), "\n"); len(lines) >= 2; lines = lines[2:] {
		r.Stashes = append(r.Stashes, stash{strings.TrimPrefix(lines[0], "commit "), lines[1]})
	}
	for fields := strings.Split(string(staged), "\x00"); len(fields) >= 2; fields = fields[2:] {
		if f := strings.Fields(fields[0]); len(f) == 5 && f[4] != "U" {
			r.Staged[Path(fields[1])] = f[1] + "," + f[3]
		}
	}
	return r, errors.Join(err, ctx.Err())
}

// tips returns the objects that r names.
func (r refs) tips() map[string]bool {
	tips := map[string]bool{r.Head: !strings.HasPrefix(r.Head, "refs/")}
	for _, commit := range r.Branches {
		tips[commit] = true
	}
	for _, st := range r.Stashes {
		tips[st.Commit] = true
	}
	for _, version := range r.Staged {
		mode, object, _ := strings.Cut(version, ",")
		tips[object] = mode != deleted
	}
	maps.DeleteFunc(tips, func(_ string, named bool) bool { return !named })
	return tips
}

const deleted = "000000"

// lines lists objects for git's standard input.
func lines(objects map[string]bool) string {
	var b strings.Builder
	for _, object := range slices.Sorted(maps.Keys(objects)) {
		b.WriteString(object + "\n")
	}
	return b.String()
}

// pack saves the objects that git may now collect as garbage.
func (s *Store) pack(ctx context.Context, before, after refs) Sum {
	lost, kept := before.tips(), after.tips()
	if maps.DeleteFunc(lost, func(tip string, _ bool) bool { return kept[tip] }); len(lost) == 0 {
		return Sum{}
	}
	cmd := s.git(ctx, "pack-objects", "--quiet", "--revs", "--stdout", "--window=0")
	cmd.Stdin = strings.NewReader(lines(lost) + "--not\n" + lines(kept))
	out, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		return Sum{}
	}
	pack, _ := io.ReadAll(io.LimitReader(out, s.MaxFile)) // git fails if it is cut off
	if out.Close(); cmd.Wait() != nil || int64(len(pack)) == s.MaxFile {
		return Sum{}
	}
	sum, _ := s.save(pack, s.MaxSize)
	return sum
}
