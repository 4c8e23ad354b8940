//go:build hosts

package hosttest

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Codex drives Codex CLI, in its workspace-write sandbox.
type Codex struct{}

// Name implements [Host].
func (Codex) Name() string { return "codex" }

// Permissive implements [Host]. Without it Codex skips, silently, each hook that the user
// has not trusted in its UI.
func (Codex) Permissive() []string { return []string{"--dangerously-bypass-hook-trust"} }

func (Codex) program() string { return "@openai/codex-linux-*/vendor/*/bin/codex" }

func (Codex) ready() string { return "GPT-5.5 default" }

// The other bundled models call their tools from JavaScript.
const codexConfig = `model = "gpt-5.5"
model_provider = "mock"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
disable_paste_burst = true # or an Enter soon after typing only adds a line

[model_providers.mock]
name = "mock"
base_url = "%s/v1"
wire_api = "responses"
env_key = "MOCK_KEY"

[projects.%q]
trust_level = "trusted"

[sandbox_workspace_write]
exclude_slash_tmp = true

[notice.model_migrations]
"gpt-5.5" = "gpt-6-sol"

[analytics]
enabled = false

[feedback]
enabled = false

[features]
plugins = false
apps = false
daemon_auto_start = false
`

func (Codex) configure(r *Rig) {
	r.Setenv("MOCK_KEY", dummyKey)
	r.WriteFile("~/.codex/config.toml", fmt.Sprintf(codexConfig, r.Model.URL, r.Project))
}

func (Codex) headless(prompt string, resume bool, flags []string) []string {
	args := append([]string{"exec"}, flags...)
	if resume {
		args = append(args, "resume", "--last")
	}
	return append(args, prompt)
}

func (c Codex) tool(a action, r *Rig) toolCall {
	switch a := a.(type) {
	case shell:
		return toolCall{name: "exec_command", args: Object{"cmd": a.command, "yield_time_ms": patience.Milliseconds()}}
	case read:
		return c.tool(shell{"cat '" + strings.ReplaceAll(r.Path(a.path), "'", `'\''`) + "'"}, r)
	case write:
		return patch("*** Add File: " + r.Path(a.path) + "\n" + prefixLines("+", a.content))
	case edit:
		return patch("*** Update File: " + r.Path(a.path) + "\n@@\n" + prefixLines("-", a.from) + prefixLines("+", a.to))
	case mcp:
		return toolCall{namespace: "mcp__" + a.server, name: a.tool, args: a.args}
	case subagent:
		return toolCall{namespace: codexAgents, name: "spawn_agent", args: Object{"message": a.task}, then: awaitAgent}
	}
	return toolCall{}
}

// codexAgents is the namespace of the tools for subagents.
const codexAgents = "multi_agent_v1"

// awaitAgent waits for the subagent that a spawn_agent call started, unless it was refused.
func awaitAgent(result string) []Step {
	var spawned struct {
		ID string `json:"agent_id"`
	}
	if json.Unmarshal([]byte(result), &spawned) != nil {
		return nil
	}
	args := Object{"targets": []string{spawned.ID}, "timeout_ms": patience.Milliseconds()}
	return []Step{do(toolCall{namespace: codexAgents, name: "wait_agent", args: args})}
}

func patch(hunk string) toolCall {
	return toolCall{name: "apply_patch", input: "*** Begin Patch\n" + hunk + "*** End Patch\n"}
}

func prefixLines(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix) + "\n"
}
