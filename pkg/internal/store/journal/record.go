package journal

import (
	"time"

	"github.com/pmode/pmode/pkg/internal/policy/gate"
	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
)

// Version is the format of a turn's file.
const Version = 1

// Record is one of the types below.
type Record interface{ key() string }

// Start is the first record of a turn.
type Start struct {
	Version      int    `json:"version"`
	Host         string `json:"host"`
	Conversation string `json:"conversation"`
	Prompt       string `json:"prompt,omitzero"` // its first line
}

// Call is a tool call, and what the gate made of it.
type Call struct {
	At      int64  `json:"at"`           // in seconds since 1970
	Key     string `json:"key,omitzero"` // by which Changes name it, if it was checkpointed
	Tool    string `json:"tool,omitzero"`
	Subject string `json:"subject,omitzero"`
	Shell   bool   `json:"shell,omitzero"`

	Outcome  gate.Outcome `json:"outcome"`
	Kind     gate.Kind    `json:"kind,omitzero"`
	Reason   string       `json:"reason,omitzero"`   // unless it was allowed
	Approval string       `json:"approval,omitzero"` // the id that would let it pass
}

// Changes is what one checkpoint found.
type Changes struct {
	ID    int64  `json:"id"`            // the time in nanoseconds since 1970
	Call  string `json:"call,omitzero"` // the key of the call that was running
	Apart Apart  `json:"apart,omitzero"`
	// Unended says that the call's end was never reported, so it may have come earlier.
	Unended bool `json:"unended,omitzero"`

	Files []checkpoint.Change   `json:"files,omitzero"`
	Refs  *checkpoint.RefChange `json:"refs,omitzero"`
}

// Apart says why changes may not be the turn's own. It is empty if they are.
type Apart string

// The reasons.
const (
	OtherTime Apart = "other-time" // none of its calls was running
	Shared    Apart = "shared"     // a call of another conversation was running too
)

// LeftOut says, for the user, what the turn's checkpoints do not hold.
type LeftOut []string

// Stop says that the model has ended its answer.
type Stop struct {
	At int64 `json:"at"`
	// Reason says why the run ended. It is empty if pmode had the model go on.
	Reason string `json:"reason,omitzero"`
}

// Revert is an undo or a redo of the turn. It is written before any file is touched.
type Revert struct {
	Time  time.Time           `json:"time"`
	Files []checkpoint.Change `json:"files"`
	// Undoes holds, for an undo, the sorted places in Files of each of the Changes that it takes back.
	Undoes map[int64][]int `json:"undoes,omitzero"`
	// Redoes is, for a redo, the Time of the undo that it takes back.
	Redoes time.Time `json:"redoes,omitzero"`

	// Unfinished says that no Done has followed.
	Unfinished bool `json:"-"`
	// Standing holds those Files of an undo that no redo has taken back.
	Standing []checkpoint.Change `json:"-"`
}

// IsRedo reports whether r is a redo.
func (r *Revert) IsRedo() bool { return !r.Redoes.IsZero() }

// Done says that the reverts before it have been carried out.
type Done struct{}

func (Start) key() string   { return "start" }
func (Call) key() string    { return "call" }
func (Changes) key() string { return "changes" }
func (LeftOut) key() string { return "leftOut" }
func (Stop) key() string    { return "stop" }
func (Revert) key() string  { return "revert" }
func (Done) key() string    { return "done" }

// line is a record as it is read.
type line struct {
	Start   *Start   `json:"start,omitzero"`
	Call    *Call    `json:"call,omitzero"`
	Changes *Changes `json:"changes,omitzero"`
	LeftOut LeftOut  `json:"leftOut,omitzero"`
	Stop    *Stop    `json:"stop,omitzero"`
	Revert  *Revert  `json:"revert,omitzero"`
	Done    *Done    `json:"done,omitzero"`
}
