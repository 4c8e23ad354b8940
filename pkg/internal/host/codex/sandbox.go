package codex

import (
	"encoding/json"

	"github.com/pmode/pmode/pkg/internal/host"
)

// sandboxed reports whether Codex may run commands in its own sandbox, as it does unless
// it is told otherwise. Only the transcript tells.
func (x exchange) sandboxed() bool {
	for data := range host.Tail(x.Transcript, `"type":"turn_context"`) {
		var l struct {
			Payload struct {
				Policy struct{ Type string } `json:"sandbox_policy"`
			}
		}
		return json.Unmarshal(data, &l) != nil || l.Payload.Policy.Type != "danger-full-access"
	}
	return true
}
