package codex

import (
	"encoding/json"

	"github.com/pmode/pmode/pkg/internal/host"
)

// policies are the settings of the turn in progress, which only the transcript tells.
type policies struct {
	Approval string                `json:"approval_policy"`
	Sandbox  struct{ Type string } `json:"sandbox_policy"`
}

// policies returns the zero value if the transcript does not say.
func (x exchange) policies() policies {
	for data := range host.Tail(x.Transcript, `"type":"turn_context"`) {
		var l struct{ Payload policies }
		_ = json.Unmarshal(data, &l) // then nothing is known
		return l.Payload
	}
	return policies{}
}

// sandboxed reports whether Codex may run commands in its own sandbox, as it does unless it is told otherwise.
func (x exchange) sandboxed() bool { return x.policies().Sandbox.Type != "danger-full-access" }

// onlySandboxed reports whether Codex, told never to ask, is known to keep its sandbox. Its
// payload calls that bypassPermissions too. Another approval policy would be from before a switch.
func (x exchange) onlySandboxed() bool {
	p := x.policies()
	return p.Approval == "never" && (p.Sandbox.Type == "workspace-write" || p.Sandbox.Type == "read-only")
}
