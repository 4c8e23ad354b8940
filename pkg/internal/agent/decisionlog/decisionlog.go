// Package decisionlog appends the gate's decisions, and the reviewer's part in
// them, to a file of JSON lines that only its owner can read.
package decisionlog

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/pmode/pmode/pkg/internal/agent/reviewer"
	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/mode"
	"github.com/pmode/pmode/pkg/internal/policy/gate"
	"github.com/pmode/pmode/pkg/internal/store/config"
	"github.com/pmode/pmode/pkg/internal/store/session"
)

// Log is one conversation's log.
type Log struct {
	Location       session.LogLocation
	StateDir       string // pmode's state folder
	Cwd            string // where the conversation began
	ConversationID string

	Settings config.Log
	Reviewer config.Reviewer
}

// Record is what became of one call.
type Record struct {
	Call     call.Call
	Mode     mode.Mode
	Decision gate.Decision
	Review   *reviewer.Trace // nil if the reviewer was not asked
}

// Append writes the entries for r, if the log is enabled. They go out in a single
// write, so that those of parallel calls do not mix.
func (l Log) Append(now time.Time, r Record) error {
	if !l.Settings.Enabled {
		return nil
	}
	var lines bytes.Buffer
	enc := json.NewEncoder(&lines)
	enc.SetEscapeHTML(false)
	for _, entry := range l.entries(now, r) {
		if err := enc.Encode(entry); err != nil {
			return err
		}
	}
	path := l.Path(now)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// A link or a FIFO in the log's place must neither divert the text nor stall the hook.
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return err
	}
	_, err = lines.WriteTo(f)
	return errors.Join(err, f.Close())
}
