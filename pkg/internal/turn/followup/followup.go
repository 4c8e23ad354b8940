// Package followup decides whether an agent that is about to stop in auto mode
// is told to go on.
package followup

import "github.com/pmode/pmode/pkg/internal/mode"

// Message is the prompt that tells the agent to go on.
const Message = "Continue. Auto mode is active — proceed without asking."

// Turn is what is known when an agent is about to stop.
type Turn struct {
	Mode        mode.Mode
	Done        bool   // the user has stopped follow-ups
	Count       int    // follow-ups sent since the user's last prompt
	Cap         int    // the most that may be sent; 0 is unlimited
	CallAllowed bool   // a call was allowed since the last prompt or follow-up
	Aborted     bool   // the turn was interrupted or failed
	Waiting     bool   // it waits for an approval or a background task
	OpenSteps   int    // steps that remain of a plan being executed
	LastText    string // the agent's last message
}

// Verdict is what to do at the end of a turn.
type Verdict int

// The verdicts.
const (
	Stop       Verdict = iota // let the agent stop
	Continue                  // send Message
	CapReached                // let it stop, and tell the user that only the cap held Message back
)

// Decide says whether the agent gets a follow-up.
func Decide(t Turn) Verdict {
	switch {
	case t.Mode != mode.Auto, t.Done, t.Aborted, t.Waiting, !t.CallAllowed:
		return Stop
	case Question(t.LastText), t.OpenSteps == 0 && Complete(t.LastText):
		return Stop
	case t.Cap > 0 && t.Count >= t.Cap:
		return CapReached
	}
	return Continue
}
