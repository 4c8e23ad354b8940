package history

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"

	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
	"github.com/pmode/pmode/pkg/internal/store/project"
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

// isOnlyCopyFrom reports whether a file was made and last written before t, and has no other name.
// Its birth tells it from one that was unpacked or copied with its old date.
func isOnlyCopyFrom(path string, t time.Time) bool {
	var stat unix.Stat_t
	born, known := project.Born(path)
	return known && born.Before(t) && unix.Lstat(path, &stat) == nil && stat.Nlink == 1 && stat.Mtim.Nano() < t.UnixNano()
}
