package recap

import (
	"fmt"
	"strings"

	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
	"github.com/pmode/pmode/pkg/internal/store/history"
	"github.com/pmode/pmode/pkg/internal/store/journal"
	"github.com/pmode/pmode/pkg/internal/text"
)

// File is a path that has changed.
type File struct {
	Path checkpoint.Path `json:"path"`
	// Change is added, deleted or modified.
	Change string `json:"change"`
	Folder bool   `json:"folder,omitzero"`
	Undone bool   `json:"undone,omitzero"`
	// Apart says why the change may not be the turn's own.
	Apart journal.Apart `json:"apart,omitzero"`
	// NotHeld says why undo cannot bring back what was there before.
	NotHeld string `json:"notHeld,omitzero"`
}

// Files describes what steps come to.
func Files(steps journal.Steps) []File {
	files := []File{}
	for _, n := range history.Listed(steps.Net()) {
		f := File{Path: n.Path, Change: "modified", Folder: isFolder(n.Change), Apart: n.Steps[0].From.Apart}
		f.Undone = len(n.Steps.Standing()) == 0
		switch {
		case n.Before.Kind == checkpoint.Absent:
			f.Change = "added"
		case n.After.Kind == checkpoint.Absent:
			f.Change = "deleted"
		}
		if n.Before.Gap != checkpoint.NoGap {
			f.NotHeld = n.Before.Gap.String()
		}
		files = append(files, f)
	}
	return files
}

func isFolder(c checkpoint.Change) bool {
	return c.Before.Kind == checkpoint.Folder || c.Before.Kind == checkpoint.Absent && c.After.Kind == checkpoint.Folder
}

func name(path checkpoint.Path, folder bool) string {
	if folder {
		path += "/"
	}
	return text.Line(string(path))
}

// Names lists the first few files in one line.
func Names(files []File, most int) string {
	var names []string
	for _, f := range files[:min(len(files), most)] {
		names = append(names, name(f.Path, f.Folder))
	}
	if len(files) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(files)-most)
	}
	return strings.Join(names, ", ")
}
