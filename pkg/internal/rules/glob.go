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
