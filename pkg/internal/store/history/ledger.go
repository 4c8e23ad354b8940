package history

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
	"github.com/pmode/pmode/pkg/internal/store/journal"
)

// version is the format of the ledger, and of all else in the checkpoints' folder.
const version = 1

// ledger is the bookkeeping of a store, and its file is the store's lock. All of it can be
// lost without harm.
type ledger struct {
	Version int `json:"version"`

	Used int64 `json:"used"`
	// Unsure says that Used may be too low, because a checkpoint did not come to its end.
	Unsure  bool      `json:"unsure,omitzero"`
	Pruned  time.Time `json:"pruned,omitzero"`
	Kept    int64     `json:"kept,omitzero"` // what the last pruning left
	Expires time.Time `json:"expires"`       // when the newest turn is too old to keep

	// LastScan is the turn that took the last checkpoint of the project. It gets the
	// changes that come while no call runs.
	LastScan journal.Name `json:"lastScan,omitzero"`
	// Slow counts the scans in a row that took too long, and Retry is when to try another.
	Slow  int       `json:"slow,omitzero"`
	Retry time.Time `json:"retry,omitzero"`

	// Said holds digests of what the user was told is left out, and Noted one of what went into the journal last.
	Said  []string `json:"said,omitzero"`
	Noted string   `json:"noted,omitzero"`
}

// session is a history while this process has it to itself.
type session struct {
	History
	store  *checkpoint.Store
	ledger ledger
	file   *os.File
}

func (h History) ledgerPath() string { return filepath.Join(h.Dir, checkpointsDir, "ledger.json") }

// readLedger takes a ledger that is missing or damaged for that of a store of unknown size.
func readLedger(f *os.File) (l ledger, err error) {
	if json.NewDecoder(f).Decode(&l) != nil && l.Version <= version {
		return ledger{Unsure: true}, nil
	}
	if l.Version > version {
		err = fmt.Errorf("%s has format %d, and this pmode reads format %d: upgrade pmode",
			filepath.Dir(f.Name()), l.Version, version)
	}
	return l, err
}

// peek returns a session that takes no lock, and only works out what it could save.
func (h History) peek() (s *session, err error) {
	s = &session{History: h, store: h.Store()}
	if f, openErr := os.Open(h.ledgerPath()); openErr == nil {
		defer f.Close()
		s.ledger, err = readLedger(f)
	}
	s.store.Used, s.store.Dry = s.ledger.Used, true
	return s, err
}

// locked runs do while no other process changes the store.
func (h History) locked(ctx context.Context, do func(*session) error) error {
	const flags = os.O_RDWR | os.O_CREATE
	f, err := os.OpenFile(h.ledgerPath(), flags, 0o600)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(h.runningDir(), 0o700); err == nil {
			f, err = os.OpenFile(h.ledgerPath(), flags, 0o600)
		}
	}
	if err != nil {
		return err
	}
	defer f.Close()
	// Whoever has the lock may need all the time for a checkpoint, and then some to write it down.
	if err := lock(ctx, f, h.Settings.Timeout+2*time.Second); err != nil {
		return err
	}
	s := &session{History: h, store: h.Store(), file: f}
	if s.ledger, err = readLedger(f); err != nil {
		return err
	}
	s.store.Used = s.ledger.Used
	err = do(s)
	s.saveLedger(s.ledger.Unsure)
	return err
}

func lock(ctx context.Context, f *os.File, patience time.Duration) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(2 * time.Millisecond) {
		if err := unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB); !errors.Is(err, unix.EWOULDBLOCK) {
			return err
		}
		if ctx.Err() != nil || time.Now().After(deadline) {
			return errors.New("another checkpoint or undo in this project is taking long")
		}
	}
}

// saveLedger writes in place, which a kill cannot split and a full disk still allows. Spaces
// cover what is left of a longer one.
func (s *session) saveLedger(unsure bool) {
	l := s.ledger
	l.Version, l.Used, l.Unsure, l.Expires = version, s.store.Used, unsure, time.Now().Add(s.maxAge())
	data, _ := json.Marshal(l)                                    // these types always encode
	_, _ = s.file.WriteAt(fmt.Appendf(nil, "%-2047s\n", data), 0) // the next pruning counts afresh
}
