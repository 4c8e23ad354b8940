package checkpoint

import (
	"context"
	"encoding/hex"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/pmode/pmode/pkg/internal/store/gitfile"
)

// walk compares files with an index, by their stamps alone.
type walk struct {
	*Store
	ctx   context.Context
	index *index
	// doubted holds the paths at and below which it checks that unchanged files still have their objects.
	doubted map[Path]bool
	// objectDir is where it looks for those: their folder, or -1 if that cannot be opened.
	objectDir int
	// everything says to leave out nothing that git ignores, and to find each .git too.
	everything bool

	spare   chan struct{} // holds a token for each goroutine at work
	running sync.WaitGroup

	mu      sync.Mutex
	found   []*finding
	ignored map[string][]string // the ignored folders of each repository
}

// finding is a path that may differ from its entry in the index, or that has a gap.
type finding struct {
	entry
	changed time.Time
	// listed says that the last walk would have seen the path, had it been there.
	// If not, it is no news that the path exists, and undo must never remove it.
	listed  bool
	ignores *gitfile.Ignores
	forget  bool // no later walk will come by
}

// place is what a walk knows of the folder that it is in.
type place struct {
	fd         int
	repository string
	ignores    *gitfile.Ignores
	ignored    bool // it, or a folder above
	listed     bool // as for a finding
	doubted    bool
	reach
}

// reach says how far a walk goes below its start.
type reach struct {
	Tree bool `json:"tree,omitzero"` // it enters folders
	Deep bool `json:"deep,omitzero"` // ignored ones too, but for dependencies
	// Only narrows it to what has a name, or lies in a folder with a name, that matches one of these
	// in any case.
	Only []string `json:"only,omitzero"`
}

func (r reach) selects(name string) bool {
	return r.Only == nil || slices.ContainsFunc(r.Only, func(pattern string) bool {
		matches, malformed := filepath.Match(strings.ToLower(pattern), strings.ToLower(name))
		return matches || malformed != nil
	})
}

func (s *Store) newWalk(ctx context.Context, x *index) *walk {
	return &walk{Store: s, ctx: ctx, index: x, spare: make(chan struct{}, workers()), ignored: map[string][]string{}}
}

func workers() int { return min(runtime.GOMAXPROCS(0), 8) }

// start visits the path abs, and reports whether it could tell what is there.
func (w *walk) start(abs string, r reach, listed bool) bool {
	at := place{fd: unix.AT_FDCWD, reach: r, listed: listed, doubted: w.doubted["."]}
	var stat unix.Stat_t
	if err := statAt(at.fd, abs, &stat); err != nil {
		return gone(err)
	}
	if r.Tree && stateOf(&stat).Kind == Folder && abs != w.Root {
		if w.locate(&at, filepath.Dir(abs)) == Dependencies && !w.everything {
			return true
		}
	}
	w.visit(at, abs, []byte(abs), &stat)
	w.running.Wait()
	return true
}

// visit looks at what stat describes. It has the given name in at.fd, and abs is only lent.
func (w *walk) visit(at place, name string, abs []byte, stat *unix.Stat_t) {
	now := stateOf(stat)
	if now.Kind != Folder && !at.selects(filepath.Base(name)) {
		return
	}
	old := w.lookUp(abs)
	if old != nil {
		old.seen, at.doubted = true, at.doubted || w.doubted[old.path]
		unchanged := now.Kind == old.Kind && now.Stamp == old.Stamp && !old.racy
		if unchanged && old.hasContent() && old.Held() && (!at.doubted || w.hasObject(old)) {
			return
		}
	}
	full := string(abs)
	f := &finding{entry: entry{path: w.Name(full), State: now}, listed: at.listed, ignores: at.ignores}
	f.changed = time.Unix(stat.Ctim.Unix())
	if now.Kind != Folder || !at.Tree {
		w.add(f)
		return
	}
	if old != nil && old.Kind == Folder {
		at.listed = old.Gap == NoGap
	}
	if at.selects(filepath.Base(name)) {
		at.Only = nil
	}
	dir, gap := w.open(&at, name, full)
	finish := func() {
		if f.Gap = gap; gap == NoGap {
			f.Gap = w.list(at, dir, full)
		}
		if old == nil || old.State != f.State || f.Gap != NoGap {
			w.add(f)
		}
	}
	select {
	case w.spare <- struct{}{}:
		w.running.Go(func() { finish(); <-w.spare })
	default:
		finish()
	}
}

// lookUp finds the entry for an absolute path, without making a string of it.
func (w *walk) lookUp(abs []byte) *entry {
	if n := len(w.Root); len(abs) > n && abs[n] == '/' && string(abs[:n]) == w.Root {
		return w.index.entries[Path(abs[n+1:])]
	}
	return w.index.entries[w.Name(string(abs))]
}

// hasObject goes by the size, which finds what a power cut or a clean-up does.
func (w *walk) hasObject(e *entry) bool {
	var stat unix.Stat_t
	return statAt(w.objectDir, hex.EncodeToString(e.Sum[:]), &stat) == nil && stat.Size == e.Size
}

func (w *walk) add(f *finding) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.found = append(w.found, f)
}

// open opens a folder that lies in at, unless it is to be left out.
func (w *walk) open(at *place, name, abs string) (*os.File, Gap) {
	if abs == w.Home || abs == w.State || abs == "/" {
		return nil, Private
	}
	if w.ctx.Err() != nil {
		return nil, NoTime
	}
	gap := at.classify(abs)
	if at.ignored = gap != NoGap; !w.everything && (gap == Dependencies || gap == Ignored && !at.Deep) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.ignored[at.repository] = append(w.ignored[at.repository], abs)
		return nil, gap
	}
	dir, err := openAt(at.fd, name, unix.O_RDONLY|unix.O_DIRECTORY)
	if err != nil {
		return nil, Unreadable
	}
	return dir, NoGap
}

// list visits everything in a folder, and closes it.
func (w *walk) list(at place, dir *os.File, abs string) (gap Gap) {
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	if err != nil {
		return Unreadable
	}
	if abs == w.Root || slices.Contains(names, gitfile.DirName) {
		at.repository, at.ignores, at.ignored = abs, gitfile.RepositoryIgnores(abs, w.Home, w.ConfigHome), false
	}
	if slices.Contains(names, gitfile.IgnoreName) {
		at.ignores = at.ignores.Enter(abs)
	}
	at.fd = int(dir.Fd())
	path := append(append(make([]byte, 0, len(abs)+64), abs...), '/')
	var stat unix.Stat_t
	for _, name := range names {
		switch err := statAt(at.fd, name, &stat); {
		case gone(err) || name == tempName:
		case err != nil:
			gap = Unreadable
		case name != gitfile.DirName || w.everything:
			w.visit(at, name, append(path, name...), &stat)
		case abs != w.Root && stateOf(&stat).Kind == File:
			// It ties a submodule or a work tree to its repository, so it is brought back but never removed.
			tie := at
			tie.listed = false
			w.visit(tie, name, append(path, name...), &stat)
		}
	}
	return gap
}
