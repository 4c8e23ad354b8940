package rules

import (
	"errors"
	"fmt"
	"strings"
)

// Glob is one entry of deniedPaths or secretPaths.
type Glob struct {
	Raw    string `json:"raw"`
	Source string `json:"source,omitempty"` // the file it came from
}

// Check says what is wrong with the pattern, if anything.
func (g Glob) Check() error {
	switch {
	case strings.TrimSpace(g.Raw) == "":
		return errors.New("it is empty")
	case len(g.Raw) > maxLen:
		return fmt.Errorf("it is longer than %d bytes", maxLen)
	}
	return nil
}

// Reached returns the first of globs that one of files could be, lie below or hold,
// and that file.
func (p Place) Reached(globs []Glob, files []File) (Glob, File, bool) {
	if len(files) == 0 {
		return Glob{}, File{}, false
	}
	for _, g := range globs {
		if strings.TrimSpace(g.Raw) == "" {
			continue
		}
		if f, ok := p.firstReaching(g.Raw, files); ok {
			return g, f, true
		}
	}
	return Glob{}, File{}, false
}
