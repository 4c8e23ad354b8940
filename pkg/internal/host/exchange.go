package host

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/pmode/pmode/pkg/internal/agent"
)

// Exchange is one run of a hook.
type Exchange struct {
	Env
	Payload []byte
	Duplex  *Duplex // nil unless the sender waits for questions
	// Handle acts on an event. A payload may make any number of them.
	Handle func(agent.Sender, agent.Event) agent.Reply
}

// Decode parses the payload into v.
func (x Exchange) Decode(v any) error {
	if err := json.Unmarshal(x.Payload, v); err != nil {
		return fmt.Errorf("the hook's payload is unreadable (%w)", err)
	}
	return nil
}

// Peek returns a top-level string field of a JSON object that may be cut short,
// or "" if the field is not reached.
func Peek(payload []byte, field string) string {
	dec := json.NewDecoder(bytes.NewReader(payload[:min(len(payload), 64<<10)]))
	if open, _ := dec.Token(); open != json.Delim('{') {
		return ""
	}
	for {
		key, err := dec.Token()
		var value any
		if err != nil || dec.Decode(&value) != nil {
			return ""
		}
		if key == field {
			s, _ := value.(string)
			return s
		}
	}
}
