package journal

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"syscall"

	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
)

// MoveTo hands every turn over to the journal of another project, where paths have other names.
func (j Journal) MoveTo(to Journal, rename func(checkpoint.Path) checkpoint.Path) error {
	names, err := j.Names()
	if err != nil {
		return err
	}
	for _, n := range names {
		data, errRead := os.ReadFile(j.path(n))
		_, errFormat := parse(n, data)
		if err := cmp.Or(errRead, errFormat); err != nil {
			return err
		}
		var moved []byte
		for text := range bytes.SplitSeq(bytes.TrimSpace(data), []byte("\n")) {
			moved = append(append(moved, '\n'), renamed(text, rename)...)
		}
		if err := to.write(n, moved, syscall.O_SYNC); err != nil {
			return err
		}
		_, active := j.Stat(n)
		_ = os.Chtimes(to.path(n), active, active) // otherwise it is kept longer
		if err := j.Remove(n); err != nil {
			return err
		}
	}
	return nil
}

// renamed returns a line with its paths renamed. One that is damaged stays so.
func renamed(text []byte, rename func(checkpoint.Path) checkpoint.Path) []byte {
	var l line
	var files []checkpoint.Change
	switch {
	case json.Unmarshal(text, &l) != nil:
		return text
	case l.Changes != nil:
		files, l.Changes.Refs = l.Changes.Files, nil // they were another repository's
	case l.Revert != nil:
		files = l.Revert.Files
	}
	for i := range files {
		files[i].Path = rename(files[i].Path)
	}
	text, _ = json.Marshal(l) // these types always encode
	return text
}
