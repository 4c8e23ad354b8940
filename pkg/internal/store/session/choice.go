package session

import (
	"time"

	"github.com/pmode/pmode/pkg/internal/mode"
)

// Stamp orders choices. It is the time in microseconds since 1970, pushed forward
// where need be so that a clock set back cannot make a new choice lose to an old one.
type Stamp int64

// Choice is a value and the moment it was chosen. The zero Choice was never made.
type Choice[T any] struct {
	Value T     `json:"value"`
	At    Stamp `json:"at"`
}

func (c Choice[T]) made() bool { return c.At != 0 }

func (s *State) stamp() Stamp {
	s.Session.Clock = max(s.Session.Clock+1, s.Neighbour.At+1, Stamp(time.Now().UnixMicro()))
	return s.Session.Clock
}

func choose[T any](s *State, value T) Choice[T] { return Choice[T]{value, s.stamp()} }

func later[T any](a, b Choice[T]) Choice[T] {
	if a.At > b.At {
		return a
	}
	return b
}

// newest returns the later of two choices, or fallback if neither was made.
func newest[T any](a, b Choice[T], fallback T) T {
	if c := later(a, b); c.made() {
		return c.Value
	}
	return fallback
}

// Mode returns the mode in force.
func (s *State) Mode() mode.Mode {
	switch {
	case s.Override != "":
		return s.Override
	case s.HoldsPlanMode(), s.FollowsNeighbour():
		return mode.Plan
	}
	return newest(s.own().Mode, s.Session.Mode, s.Config.Mode())
}

// HoldsPlanMode reports whether the conversation is in a plan mode of its own,
// which a switch of the session's mode does not end.
func (s *State) HoldsPlanMode() bool {
	c := s.Conversation
	return c != nil && c.Mode.Value == mode.Plan && c.Mode.At > s.Session.Released
}

// FollowsNeighbour reports whether the latest switch was to plan mode in [State.Neighbour].
func (s *State) FollowsNeighbour() bool {
	return s.Neighbour.At > max(s.own().Mode.At, s.Session.Mode.At)
}

// InheritsMode reports whether the conversation's mode was chosen outside it.
func (s *State) InheritsMode() bool {
	return !s.HoldsPlanMode() && s.own().Mode.At <= max(s.Session.Mode.At, s.Neighbour.At)
}

// SetMode switches the mode. Plan mode stops the plan's execution, and auto mode
// brings follow-ups back.
func (s *State) SetMode(m mode.Mode) {
	own := s.own()
	own.Mode = choose(s, m)
	if m == mode.Plan {
		own.Halted = own.Mode.At
	}
	if m == mode.Auto {
		own.Done = choose(s, false)
	}
}

// Release makes conversations in a plan mode of their own follow the session again.
func (s *State) Release() { s.Session.Released = s.stamp() }

// Depth returns the cap on follow-ups; 0 is no cap.
func (s *State) Depth() int { return newest(s.own().Depth, s.Session.Depth, s.Config.Depth()) }

// SetDepth sets the cap on follow-ups.
func (s *State) SetDepth(n int) { s.own().Depth = choose(s, n) }

// Done reports whether follow-ups were stopped.
func (s *State) Done() bool { return newest(s.own().Done, s.Session.Done, false) }

// SetDone stops follow-ups until auto mode is chosen again.
func (s *State) SetDone() { s.own().Done = choose(s, true) }

// Guard reports whether the guard is on.
func (s *State) Guard() bool { return newest(s.own().Guard, s.Session.Guard, s.Config.Enabled()) }

// GuardOverride returns the guard's switch, or nil if it is left to the config.
func (s *State) GuardOverride() *bool {
	if !s.own().Guard.made() && !s.Session.Guard.made() {
		return nil
	}
	return new(s.Guard())
}

// SetGuard turns the guard on or off.
func (s *State) SetGuard(on bool) { s.own().Guard = choose(s, on) }

// AllowEdits lets the conversation edit the project's files without asking, until the mode is switched.
func (s *State) AllowEdits() { s.Conversation.Edits = s.stamp() }

// AllowsEdits reports whether that holds.
func (s *State) AllowsEdits() bool {
	c := s.Conversation
	return c != nil && c.Edits > max(c.Mode.At, s.Session.Mode.At) && s.Mode() == mode.Default
}
