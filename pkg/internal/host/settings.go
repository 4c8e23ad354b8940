package host

import (
	"bytes"
	"encoding/json"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"

	"github.com/pmode/pmode/pkg/internal/store/jsonfile"
)

// EditJSON returns the edit of a JSON file that the user owns. Undo removes a file
// that it leaves empty.
func EditJSON(path, what string, apply, undo func(*jsonfile.Doc) error) Edit {
	change := func(edit func(*jsonfile.Doc) error) func([]byte) ([]byte, error) {
		return func(old []byte) ([]byte, error) {
			doc, err := jsonfile.Parse(old)
			if err != nil {
				return nil, err
			}
			if err := edit(doc); err != nil {
				return nil, err
			}
			if doc.Empty() && !bytes.Equal(doc.Bytes(), old) {
				return nil, nil
			}
			return doc.Bytes(), nil
		}
	}
	return Edit{Path: path, What: what, Apply: change(apply), Undo: change(undo)}
}

// sameJSON reports whether raw encodes want, in whatever order of keys.
func sameJSON(raw json.RawMessage, want any) bool {
	encoded, err := json.Marshal(want)
	var a, b any
	return err == nil && json.Unmarshal(raw, &a) == nil && json.Unmarshal(encoded, &b) == nil && reflect.DeepEqual(a, b)
}

// Settings is a host's JSON file. One that is missing or unreadable holds nothing.
type Settings struct{ doc *jsonfile.Doc }

// ReadSettings reads and parses the file.
func ReadSettings(file string) Settings {
	data, _ := os.ReadFile(file) // no content parses as an empty object
	doc, err := jsonfile.Parse(data)
	if err != nil {
		return Settings{}
	}
	return Settings{doc}
}

// Get decodes one value into v. It leaves v alone if the value is missing or unreadable.
func (s Settings) Get(v any, path ...string) {
	if s.doc != nil {
		_ = s.doc.Get(v, path...)
	}
}

// Upwards yields dir and each directory above it, as hosts look for settings.
func Upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

// IsBinary reports whether command, a path or a name on PATH, is this very pmode.
func (e Env) IsBinary(command string) bool {
	path, err := exec.LookPath(command)
	if err != nil {
		return false
	}
	theirs, errTheirs := os.Stat(path)
	ours, errOurs := os.Stat(e.Binary)
	return errTheirs == nil && errOurs == nil && os.SameFile(theirs, ours)
}
