package checkpoint

import (
	"github.com/pmode/pmode/pkg/internal/store/gitfile"
)

// finish visits the tracked files in the ignored folders, and accounts for each entry of the
// index that the walk has not come by.
func (w *walk) finish() {
	for repository, folders := range w.ignored {
		if repository != "" {
			for _, file := range gitfile.TrackedIn(repository, folders) {
				w.start(file, reach{}, false)
			}
		}
	}
	found := make(map[Path]State, len(w.found))
	for _, f := range w.found {
		found[f.path] = f.State
	}
	var hidden []*entry
	for _, e := range w.index.entries {
		switch {
		case e.seen:
		case w.wouldHaveSeen(e.path, found):
			w.add(&finding{entry: entry{path: e.path}})
		default:
			hidden = append(hidden, e)
		}
	}
	// These lie in a folder that is no longer entered. They get one last look.
	for _, e := range hidden {
		before := len(w.found)
		if !w.start(w.Abs(e.path), reach{}, false) {
			continue
		}
		if !e.seen {
			w.add(&finding{entry: entry{path: e.path}})
		} else if len(w.found) == before {
			w.add(&finding{entry: *e})
		}
		w.found[before].forget = true
	}
}

// wouldHaveSeen reports whether the walk listed the nearest folder above p that still exists.
func (w *walk) wouldHaveSeen(p Path, found map[Path]State) bool {
	for parent := range p.Parents() {
		if now, ok := found[parent]; ok {
			return now.Kind != Folder || now.Gap == NoGap
		}
		if e := w.index.entries[parent]; e != nil && e.seen {
			return true
		}
	}
	root := w.index.entries["."]
	return !p.Outside() && root != nil && root.seen
}
