package checkpoint

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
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
	own, common := gitDirs(s.Root)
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
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=", "-c", "protocol.allow=never"}, args...)...)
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

	own, _ := gitDirs(s.Root)
	head, _ := readFile(own+"/HEAD", 4096) // git has failed too, then
	r := refs{Head: strings.TrimPrefix(strings.TrimSpace(string(head)), "ref: "), Branches: map[Path]string{}, Staged: map[Path]string{}}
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

// pack saves the objects that git may now collect as garbage.
func (s *Store) pack(ctx context.Context, before, after refs) Sum {
	lost, kept := before.tips(), after.tips()
	if maps.DeleteFunc(lost, func(tip string, _ bool) bool { return kept[tip] }); len(lost) == 0 {
		return Sum{}
	}
	cmd := s.git(ctx, "pack-objects", "--quiet", "--revs", "--stdout", "--window=0")
	cmd.Stdin = strings.NewReader(strings.Join(slices.Concat(slices.Sorted(maps.Keys(lost)), []string{"--not"}, slices.Sorted(maps.Keys(kept))), "\n"))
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

// RefCommands returns the shell commands that take back the changes, as far as that is still to do.
func (s *Store) RefCommands(ctx context.Context, changes []RefChange) []string {
	if len(changes) == 0 {
		return nil
	}
	before, errBefore := s.readRefs(changes[0].Before)
	after, errAfter := s.readRefs(changes[len(changes)-1].After)
	now, err := s.askGit(ctx)
	if errors.Join(errBefore, errAfter, err) != nil {
		return nil
	}
	commands := refCommands(before, after, now)
	check := s.git(ctx, "cat-file", "--batch-check")
	check.Stdin = strings.NewReader(strings.Join(slices.Collect(maps.Keys(before.tips())), "\n"))
	if out, _ := check.Output(); len(commands) == 0 || !bytes.Contains(out, []byte(" missing")) {
		return commands
	}
	for _, c := range changes {
		if _, err := os.Stat(s.object(c.Pack)); err == nil {
			commands = slices.Insert(commands, 0, "git unpack-objects < "+shell.Quote(s.object(c.Pack)))
		}
	}
	return commands
}

func refCommands(before, after, now refs) (commands []string) {
	add := func(args ...string) { commands = append(commands, "git "+shell.Join(args)) }
	moved := func(was, became, is string) bool { return was != became && was != is }

	for _, name := range slices.Sorted(maps.Keys(before.Branches)) {
		if commit := before.Branches[name]; moved(commit, after.Branches[name], now.Branches[name]) {
			add("update-ref", string(name), commit)
		}
	}
	switch {
	case !moved(before.Head, after.Head, now.Head):
	case strings.HasPrefix(before.Head, "refs/"):
		add("symbolic-ref", "HEAD", before.Head)
	default:
		add("update-ref", "--no-deref", "HEAD", before.Head)
	}
	// The index has to follow HEAD, and loses what is staged in it.
	reset := before.commit() != "" && moved(before.commit(), after.commit(), now.commit())
	if reset {
		add("reset", "--quiet")
	}
	for _, name := range slices.Sorted(maps.Keys(before.Staged)) {
		switch version := before.Staged[name]; {
		case !reset && !moved(version, after.Staged[name], now.Staged[name]):
		case strings.HasPrefix(version, deleted):
			add("update-index", "--force-remove", "--", string(name))
		default:
			add("update-index", "--add", "--cacheinfo", version+","+string(name))
		}
	}
	for _, st := range slices.Backward(before.Stashes) {
		if !slices.Contains(after.Stashes, st) && !slices.Contains(now.Stashes, st) {
			add("stash", "store", "-m", st.Subject, st.Commit)
		}
	}
	return commands
}

// commit returns the one that HEAD leads to, or "" on a branch that has none yet.
func (r refs) commit() string {
	if strings.HasPrefix(r.Head, "refs/") {
		return r.Branches[Path(r.Head)]
	}
	return r.Head
}
