package cli

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/pmode/pmode/pkg/internal/agent"
	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/host"
	"github.com/pmode/pmode/pkg/internal/policy/gate"
)

// FuzzHosts checks that no payload makes a host panic, or drop a block on its way out.
func FuzzHosts(f *testing.F) {
	for _, h := range hostsThatAre[host.Installer]() {
		f.Add(h.Probe("/src", "ls"))
	}
	f.Add([]byte(`{"hook_event_name":"PreToolUse","permission_mode":"plan","tool_name":"Write","tool_input":{"file_path":7}}`))
	f.Add([]byte(`{"type":"call","conversation":"c","name":"read","input":{"path":"@file://%"},"legacy":[{"customType":"modes"}]}`))
	env := host.Env{Home: f.TempDir(), Getenv: func(string) string { return "" }}
	f.Fuzz(func(t *testing.T, payload []byte) {
		if strings.Contains(strings.ToLower(string(payload)), "transcript_path") {
			t.Skip("it could name any file")
		}
		for _, h := range hosts() {
			var kinds []call.Kind
			reply, _ := h.Answer(host.Exchange{Env: env, Payload: payload, Handle: func(_ agent.Sender, e agent.Event) agent.Reply {
				if c, ok := e.(agent.Call); ok {
					kinds = append(kinds, c.Kind)
				}
				return agent.Reply{Decision: gate.Decision{Outcome: gate.Block}, Message: "no"}
			}})
			encoded, _ := json.Marshal(reply)
			blocks := slices.ContainsFunc([]string{`"deny"`, `"block"`}, func(word string) bool { return strings.Contains(string(encoded), word) })
			if kinds != nil && !blocks {
				t.Errorf("%s answered a blocked call of kind %q with %s", h.Name(), kinds, encoded)
			}
		}
		for _, h := range hostsThatAre[host.Archivist]() {
			_, _ = h.NewParser(env)(payload)
		}
	})
}
