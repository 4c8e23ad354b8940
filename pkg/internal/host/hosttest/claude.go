//go:build hosts

package hosttest

// Claude drives Claude Code.
type Claude struct{}

// Name implements [Host].
func (Claude) Name() string { return "claude" }

// Permissive implements [Host]. It lists tools because bypassPermissions refuses root.
func (Claude) Permissive() []string { return []string{"--allowedTools=Bash,Read,Write,Edit,Agent"} }

func (Claude) program() string { return "@anthropic-ai/claude-code-linux-*/claude" }

func (Claude) ready() string { return "❯" }

func (Claude) configure(r *Rig) {
	r.Setenv("ANTHROPIC_BASE_URL", r.Model.URL)
	r.Setenv("ANTHROPIC_API_KEY", dummyKey)
	r.Setenv("CLAUDE_CODE_TMPDIR", r.env["TMPDIR"])
	r.Setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
	r.Setenv("CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION", "false") // such a request would take a step
	r.Setenv("DISABLE_AUTOUPDATER", "1")
	r.Setenv("DISABLE_TELEMETRY", "1")
	r.MergeJSON("~/.claude.json", Object{
		"hasCompletedOnboarding":  true,
		"hasSeenAutoDefaultNudge": true,
		"customApiKeyResponses":   Object{"approved": []string{dummyKey}},
		"projects":                Object{r.Project: Object{"hasTrustDialogAccepted": true}},
	})
	// The UI would start in Claude Code's own auto mode, which needs a real model.
	r.MergeJSON("~/.claude/settings.json", Object{"permissions": Object{"defaultMode": "default"}})
}

func (Claude) headless(prompt string, resume bool, flags []string) []string {
	if resume {
		flags = append(flags, "--continue")
	}
	return append([]string{"-p", prompt}, flags...)
}

func (Claude) tool(a action, r *Rig) toolCall {
	switch a := a.(type) {
	case shell:
		return toolCall{name: "Bash", args: Object{"command": a.command}}
	case read:
		return toolCall{name: "Read", args: Object{"file_path": r.Path(a.path)}}
	case write:
		return toolCall{name: "Write", args: Object{"file_path": r.Path(a.path), "content": a.content}}
	case edit:
		return toolCall{name: "Edit", args: Object{"file_path": r.Path(a.path), "old_string": a.from, "new_string": a.to}}
	case mcp:
		return toolCall{name: "mcp__" + a.server + "__" + a.tool, args: a.args}
	case subagent:
		return toolCall{name: "Agent", args: Object{
			"description": "Side job", "prompt": a.task, "subagent_type": "general-purpose", "run_in_background": false,
		}}
	}
	return toolCall{}
}
