package rules

import (
	"slices"

	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/shell"
)

// Subject is a call, with all that rules need to know about it.
type Subject struct {
	Place
	Call call.Call

	// Script is the command of a shell call. It is nil if that cannot be parsed.
	Script *shell.Script
	// ReadOnly reports whether one of the script's commands needs no rule.
	ReadOnly func(shell.Command) bool

	// The files whose content the call reads, that it changes, and that it names
	// in any other way.
	Reads, Writes, Names []File
}

// Files returns every file that the call touches.
func (s *Subject) Files() []File {
	return slices.Concat(s.Writes, s.Reads, s.Names)
}
