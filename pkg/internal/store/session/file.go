package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// version is the format of state files and snapshots.
const version = 1

// decode parses data into v, whose version field is at stored.
func decode(data []byte, v any, stored *int) error {
	*stored = 0
	err := json.Unmarshal(data, v)
	switch {
	case *stored > version:
		return fmt.Errorf("has format %d, and this pmode reads format %d: upgrade pmode", *stored, version)
	case err != nil:
		return fmt.Errorf("is damaged (%w): repair it", err)
	case *stored < 1:
		return errors.New("is damaged (it names no format version): repair it")
	}
	return nil
}

// file is a state file and what it held when it was read.
type file struct {
	path string
	data []byte // nil if it does not exist
}

// load reads the file into v, which keeps its value if there is no file.
func (f *file) load(v any, stored *int) (err error) {
	f.data, err = os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		err = fmt.Errorf("cannot be read (%w): repair it", errors.Unwrap(err))
	} else if err = decode(f.data, v, stored); err == nil {
		return nil
	}
	return fmt.Errorf("the state file %s %w, or start afresh with `pmode session reset`", f.path, err)
}

// save replaces the file with v, if that changes it. The caller holds the lock.
//
// The rename makes the change atomic for readers and across a kill. There is no
// fsync, which would cost more than all the rest of a tool call's check: at worst
// a power cut leaves a damaged file, and then only reads pass. The temporary name
// is fixed so that killed writers leave no litter.
func (f *file) save(v any) error {
	data := append(encode(v), '\n')
	if bytes.Equal(data, f.data) {
		return nil
	}
	temp := filepath.Join(filepath.Dir(f.path), ".saving")
	if err := os.WriteFile(temp, data, 0o600); err != nil {
		return err
	}
	return os.Rename(temp, f.path)
}
