package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// patience is how long one holder may keep the lock. A long queue that moves is no fault.
const patience = 5 * time.Second

var errBusy = errors.New("the session is busy")

// locked runs do under the lock of the session in folder.
func locked(ctx context.Context, folder string, do func() error) error {
	return withLock(folder, func(lock *flock.Flock) error { return await(ctx, lock) }, do)
}

// lockedIfFree is like locked, but fails with errBusy where that would wait.
func lockedIfFree(folder string, do func() error) error {
	return withLock(folder, func(*flock.Flock) error { return errBusy }, do)
}

func withLock(folder string, wait func(*flock.Flock) error, do func() error) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return unwritable(err)
	}
	lock := flock.New(filepath.Join(folder, "lock"))
	if ok, err := lock.TryLock(); err != nil {
		return unwritable(err)
	} else if !ok {
		if err := wait(lock); err != nil {
			return err
		}
	}
	return errors.Join(do(), lock.Unlock())
}

// await queues for the lock in the kernel. Polling would starve some waiters, and take
// the processor from the holder.
func await(ctx context.Context, lock *flock.Flock) error {
	got := make(chan error, 1)
	go func() { got <- lock.Lock() }()
	folder := filepath.Dir(lock.Path())
	for seen := lastChange(folder); ; {
		select {
		case err := <-got:
			if err != nil {
				return unwritable(err)
			}
			return nil
		case <-time.After(patience):
		case <-ctx.Done():
		}
		if now := lastChange(folder); ctx.Err() == nil && now.After(seen) {
			seen = now
			continue
		}
		go func() {
			<-got
			_ = lock.Unlock() // nobody is left to tell
		}()
		return fmt.Errorf("timed out waiting for the lock %s: try again, and if that fails too, "+
			"look for a pmode process that is stopped", lock.Path())
	}
}

// lastChange returns when an item directly in one of the folders last changed.
func lastChange(folders ...string) time.Time {
	var last time.Time
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // a missing folder holds nothing
		for _, e := range entries {
			if info, err := e.Info(); err == nil && info.ModTime().After(last) {
				last = info.ModTime()
			}
		}
	}
	return last
}
