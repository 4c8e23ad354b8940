// Package journal stores what happened in each turn of a project's conversations.
//
// A turn is one file of JSON lines, named by its start and its id. Each line is an object
// whose one key says which [Record] it holds. Records are only ever appended, each in one
// write, so writers need no lock. [Journal.Read] adds them up to a [Turn].
package journal

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const extension = ".jsonl"

// Journal is the folder that holds a project's turns.
type Journal struct{ Dir string }

// Name names a turn. Names sort by the time at which their turns began.
type Name string

// NewName returns the name for a turn that begins at start.
func NewName(start time.Time) Name {
	return Name(strconv.FormatInt(start.UnixMicro(), 10) + "-" + strings.ToLower(rand.Text()[:7]))
}

// ID returns the part of the name that users see.
func (n Name) ID() string { return string(n[strings.LastIndexByte(string(n), '-')+1:]) }

// Matches reports whether the turn's id starts with what the user typed.
func (n Name) Matches(id string) bool { return strings.HasPrefix(n.ID(), strings.ToLower(id)) }

// Time returns when the turn began.
func (n Name) Time() time.Time {
	micro, _ := strconv.ParseInt(strings.TrimSuffix(string(n), "-"+n.ID()), 10, 64) // Names lists no other
	return time.UnixMicro(micro)
}

func (j Journal) path(n Name) string { return filepath.Join(j.Dir, filepath.Base(string(n))+extension) }

// Append adds records to a turn. Each starts on a new line, in case a full disk cut the last one short.
func (j Journal) Append(n Name, records ...Record) error {
	var lines []byte
	var flags int
	for _, r := range records {
		data, err := json.Marshal(r)
		if err != nil {
			return err
		}
		lines = append(append(append(lines, "\n{\""+r.key()+"\":"...), data...), '}')
		if _, ok := r.(Revert); ok {
			flags = syscall.O_SYNC // it alone knows what is about to be overwritten
		}
	}
	return j.write(n, lines, flags)
}

func (j Journal) write(n Name, lines []byte, flags int) error {
	flags |= syscall.O_WRONLY | syscall.O_APPEND | syscall.O_CREAT | syscall.O_NOFOLLOW | syscall.O_CLOEXEC
	fd, err := syscall.Open(j.path(n), flags, 0o600)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(j.Dir, 0o700) == nil {
		fd, err = syscall.Open(j.path(n), flags, 0o600)
	}
	if err != nil {
		return &fs.PathError{Op: "open", Path: j.path(n), Err: err}
	}
	f := os.NewFile(uintptr(fd), j.path(n))
	_, err = f.Write(lines)
	return errors.Join(err, f.Close())
}

// Names returns the turns, newest first.
func (j Journal) Names() ([]Name, error) {
	entries, err := os.ReadDir(j.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []Name
	for _, e := range slices.Backward(entries) {
		if name, ok := strings.CutSuffix(e.Name(), extension); ok && Name(name).Time().Unix() > 0 {
			names = append(names, Name(name))
		}
	}
	return names, nil
}

// Find returns the turn whose id starts so.
func (j Journal) Find(id string) (Name, error) {
	const shortest = 4 // or a file's name could be taken for one
	names, err := j.Names()
	names = slices.DeleteFunc(names, func(n Name) bool { return len(id) < shortest || !n.Matches(id) })
	switch {
	case err != nil:
		return "", err
	case len(names) == 0:
		return "", fmt.Errorf("this project has no turn %q: `pmode log` lists them", id)
	case len(names) > 1:
		return "", fmt.Errorf("several turns start with %q, such as %s and %s", id, names[0].ID(), names[1].ID())
	}
	return names[0], nil
}

// Read returns a turn. One that has no file yet is empty.
func (j Journal) Read(n Name) (*Turn, error) {
	data, err := os.ReadFile(j.path(n))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return parse(n, data)
}

// Stat returns the size of a turn's file, and when it last grew.
func (j Journal) Stat(n Name) (size int64, active time.Time) {
	info, err := os.Stat(j.path(n))
	if err != nil {
		return 0, n.Time()
	}
	return info.Size(), info.ModTime()
}

// Remove forgets a turn.
func (j Journal) Remove(n Name) error { return os.Remove(j.path(n)) }

// LastRevert returns the newest undo or redo that passes the test, with its turn, or nil.
func (j Journal) LastRevert(test func(*Turn, *Revert) bool) (*Turn, *Revert, error) {
	names, err := j.Names()
	var turn *Turn
	var last *Revert
	for _, n := range names {
		data, readErr := os.ReadFile(j.path(n))
		if !strings.Contains(string(data), "\n{\""+Revert{}.key()) && readErr == nil {
			continue
		}
		t, parseErr := parse(n, data)
		if err = cmp.Or(err, readErr, parseErr); err != nil {
			break
		}
		for _, r := range t.Reverts {
			if test(t, r) && (last == nil || r.Time.After(last.Time)) {
				turn, last = t, r
			}
		}
	}
	return turn, last, err
}
