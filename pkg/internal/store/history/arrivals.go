package history

import (
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
	"github.com/pmode/pmode/pkg/internal/store/project"
	"github.com/pmode/pmode/pkg/internal/text"
)

// spareArrivals keeps the files that look new, but were moved in from an ignored folder or from
// outside the project. Undo cannot put them back there, so it would remove their only copy.
func (s *session) spareArrivals(p *Plan) {
	known := map[checkpoint.Sum]bool{}
	for _, step := range p.Steps {
		known[step.Before.Sum] = true
	}
	start := p.Name.Time().Add(-time.Second) // a file system's clock lags
	for _, it := range p.Items {
		if it.Obstacle == nil && it.Before.Kind == checkpoint.File && it.After.Kind == checkpoint.Absent &&
			!known[it.Before.Sum] && isOnlyCopyFrom(s.store.Abs(it.Path), start) {
			it.Obstacle = errors.New("it was moved here from a place that no checkpoint holds")
		}
	}
}

// leftBehind names what keeps a folder that is to go. After a move, that can be a repository or
// an ignored folder, which the user would lose by deleting what looks like an empty shell.
func (s *session) leftBehind(p *Plan) (notes []string) {
	all, planned := slices.Concat(p.Items, p.folders), map[checkpoint.Path]bool{}
	for _, it := range all {
		planned[it.Path] = true
	}
	var left []string
	for _, it := range all {
		if !it.Chosen || it.Before.Kind != checkpoint.Folder || it.After.Kind != checkpoint.Absent {
			continue
		}
		entries, _ := os.ReadDir(s.store.Abs(it.Path)) // then there is nothing to name
		for _, e := range entries {
			if path := it.Path + "/" + checkpoint.Path(e.Name()); !planned[path] {
				left = append(left, text.Line(string(path)))
			}
		}
	}
	if slices.Sort(left); len(left) > 0 {
		notes = append(notes, "These are not among the recorded changes, so they stay where they are, with their folders: "+
			text.Cut(strings.Join(left, ", "), 300)+".")
	}
	return notes
}

// isOnlyCopyFrom reports whether a file was made and last written before t, and has no other name.
// Its birth tells it from one that was unpacked or copied with its old date.
func isOnlyCopyFrom(path string, t time.Time) bool {
	var stat unix.Stat_t
	born, known := project.Born(path)
	return known && born.Before(t) && unix.Lstat(path, &stat) == nil && stat.Nlink == 1 && stat.Mtim.Nano() < t.UnixNano()
}
