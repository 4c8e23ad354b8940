// Package mode names the three permission modes.
package mode

import (
	"fmt"
	"strings"
)

// Mode says what happens to a call that is not read-only.
type Mode string

// The modes, in the order that Next cycles through them.
const (
	Default Mode = "default"
	Plan    Mode = "plan"
	Auto    Mode = "auto"
)

// All returns the modes in cycle order.
func All() []Mode { return []Mode{Default, Plan, Auto} }

// Parse reads a mode's name in any case. It also takes the names that earlier
// permission extensions stored in their sessions.
func Parse(name string) (Mode, error) {
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "default", "ask", "normal":
		return Default, nil
	case "plan":
		return Plan, nil
	case "auto", "accept-edits":
		return Auto, nil
	}
	return "", fmt.Errorf("%q is not a mode: use default, plan or auto", name)
}

// UnmarshalText parses a stored name, so that a damaged one is an error rather
// than a fourth mode.
func (m *Mode) UnmarshalText(text []byte) (err error) {
	*m, err = Parse(string(text))
	return err
}

// Next returns the mode that follows m in the cycle.
func (m Mode) Next() Mode {
	switch m {
	case Default:
		return Plan
	case Plan:
		return Auto
	default:
		return Default
	}
}

// Summary describes m to a person in a few words.
func (m Mode) Summary() string {
	switch m {
	case Plan:
		return "reads run, changes are blocked"
	case Auto:
		return "everything runs unless the guard objects"
	default:
		return "reads run, changes ask first"
	}
}
