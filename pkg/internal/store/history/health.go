package history

import (
	"context"

	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
)

// Health is the state of a project's history, for a check-up.
type Health struct {
	Size  int64 // in bytes
	Turns int
	// Problems says what is not covered although the user would expect it.
	Problems []string
	// Ignored holds the folders that are covered only when a call is seen to delete or overwrite them.
	Ignored []checkpoint.Path
}

// Health examines the history. It writes nothing.
func (h History) Health(ctx context.Context) (Health, error) {
	names, err := h.Journal().Names()
	health := Health{Turns: len(names)}
	for _, name := range names {
		size, _ := h.Journal().Stat(name)
		health.Size += checkpoint.Cost(size)
	}
	health.Size += h.Store().Size()
	if err != nil || h.Settings.NoCheckpoints {
		return health, err
	}
	ctx, cancel := context.WithTimeout(ctx, h.Settings.Timeout)
	defer cancel()
	_, scan, err := h.dryScan(ctx)
	if err != nil {
		health.Problems = leftOut(nil, err)
		return health, nil
	}
	health.Problems = leftOut(scan.Omissions, nil)
	for _, o := range scan.Omissions {
		if o.Gap == checkpoint.Ignored {
			health.Ignored = append(health.Ignored, o.Path)
		}
	}
	return health, nil
}
