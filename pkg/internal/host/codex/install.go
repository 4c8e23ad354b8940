package codex

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pmode/pmode/pkg/internal/agent"
	"github.com/pmode/pmode/pkg/internal/host"
	"github.com/pmode/pmode/pkg/internal/host/wire"
	"github.com/pmode/pmode/pkg/internal/store/jsonfile"
)

const trustHooks = "start `codex` and trust pmode's hooks when it asks, or review them with /hooks"

// Title implements host.Installer.
func (Host) Title() string { return "Codex" }

// Permissions implements host.Permitter.
func (Host) Permissions() string { return "Codex's own sandbox and approvals" }

func targetDir(t host.Target) string {
	if t.Project != "" {
		return filepath.Join(t.Project, ".codex")
	}
	return configDir(t.Env)
}

func hooksFile(dir string) string { return filepath.Join(dir, "hooks.json") }

// interruptTimeout is the most seconds that Codex gives the hook after Esc.
const interruptTimeout = 3

// Edits implements host.Installer.
func (h Host) Edits(t host.Target) []host.Edit {
	dir, timeout := targetDir(t), int64(host.Timeout/time.Second)
	event := host.Group{Hooks: []host.Handler{{Type: "command", Command: t.EventCommand(h), Timeout: timeout}}}
	hooks := host.Hooks{
		wire.PreToolUse:    {Hooks: []host.Handler{{Type: "command", Command: t.GateCommand(h, hooksFile(dir)), Timeout: timeout, OnFailure: "block"}}},
		"SessionStart":     event,
		"UserPromptSubmit": event,
		"PostToolUse":      event,
		"Stop":             event,
		"Interrupt":        {Hooks: []host.Handler{{Type: "command", Command: t.EventCommand(h), Timeout: interruptTimeout}}},
	}
	return []host.Edit{hooks.Edit(h, hooksFile(dir)), serverEdit(configFile(dir), t.Server())}
}

// Advice implements host.Installer.
func (Host) Advice(t host.Target) []string {
	advice := []string{"Codex silently skips a hook until you trust it, so nothing is enforced yet: " + trustHooks + "."}
	if t.Project != "" {
		advice = append(advice, "It reads .codex only in a project that you have trusted.")
	}
	advice = append(advice, "In Codex, send `pmode plan` as a prompt to switch the mode.")
	if t.Asking == agent.AskAlways || t.Asking == agent.AskUnlessPrompted {
		advice = append(advice, "A hook cannot prompt there: default mode blocks a change until you send `pmode approve`.")
	}
	return advice
}

// Installed implements host.Installer.
func (h Host) Installed(file []byte) (string, agent.Asking, error) {
	return host.InstalledHooks(h, file)
}

// Check implements host.Installer.
func (h Host) Check(t host.Target, root string) (findings []host.Finding) {
	deciding := configDir(t.Env)
	user, err := readConfig(deciding)
	if err != nil {
		return host.Fail(fmt.Sprintf("%s cannot be read: %v", configFile(deciding), err), "correct the file")
	}

	enabled, trusted := user.Features.Hooks, user.Projects[root].Trust == "trusted"
	if project, _ := readConfig(filepath.Join(root, ".codex")); trusted && project.Features.Hooks != nil {
		enabled, deciding = project.Features.Hooks, filepath.Join(root, ".codex")
	}
	if enabled != nil && !*enabled {
		findings = append(findings, host.Fail(configFile(deciding)+" switches all hooks off", "remove `hooks = false` from its [features]")...)
	}
	if t.Project != "" && !trusted {
		findings = append(findings, host.Fail("Codex ignores the hooks of "+root+", which it does not trust", "start `codex` there and trust the folder")...)
	}
	if events := h.untrusted(hooksFile(targetDir(t)), user); events != nil {
		findings = append(findings, host.Fail("Codex skips pmode's hooks for "+strings.Join(events, ", ")+", which are not trusted or are disabled", trustHooks)...)
	}
	return findings
}

// untrusted returns the events whose hook in file the user has not trusted.
func (h Host) untrusted(file string, user config) (events []string) {
	data, _ := os.ReadFile(file) // Installed has read it
	doc, err := jsonfile.Parse(data)
	if err != nil {
		return nil
	}
	own, _ := host.FindHooks(h, doc)
	for event, groups := range own {
		state := user.Hooks.State[fmt.Sprintf("%s:%s:%d:0", file, snakeCase(event), groups[0].Index)]
		if state.Hash != trustHash(event, groups[0].Group) || state.Enabled != nil && !*state.Enabled {
			events = append(events, event)
		}
	}
	slices.Sort(events)
	return events
}

// trustHash returns what Codex stores for a hook that the user has trusted: the digest
// of its definition as JSON, with sorted keys and the defaults filled in.
func trustHash(event string, g host.Group) string {
	handler := map[string]any{"type": g.Hooks[0].Type, "command": g.Hooks[0].Command, "timeout": g.Hooks[0].Timeout, "async": false}
	if g.Hooks[0].OnFailure != "" {
		handler["onFailure"] = g.Hooks[0].OnFailure
	}
	var definition bytes.Buffer
	enc := json.NewEncoder(&definition)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(map[string]any{"event_name": snakeCase(event), "hooks": []any{handler}}) // these always encode
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(definition.Bytes())))
}

func snakeCase(name string) string {
	var b strings.Builder
	for i, r := range name {
		if i > 0 && 'A' <= r && r <= 'Z' {
			b.WriteByte('_')
		}
		b.WriteRune(r)
	}
	return strings.ToLower(b.String())
}

// Probe implements host.Installer.
func (Host) Probe(dir, command string) []byte {
	return wire.Probe(wire.PreToolUse, shellTool, dir, command)
}
