//go:build hosts

package hosttest

// Gemini drives Gemini CLI.
type Gemini struct{}

// geminiModel is named outright, since the default has another model pick one for each prompt.
const geminiModel = "gemini-2.5-flash"

// Name implements [Host].
func (Gemini) Name() string { return "gemini" }

// Permissive implements [Host]. Without it a headless run has no shell and no write tool.
func (Gemini) Permissive() []string { return []string{"--approval-mode=yolo"} }

func (Gemini) program() string { return ".bin/gemini" }

func (Gemini) ready() string { return "Type your message" }

func (Gemini) configure(r *Rig) {
	r.Setenv("GEMINI_API_KEY", dummyKey)
	r.Setenv("GOOGLE_GEMINI_BASE_URL", r.Model.URL)
	r.Setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")
	r.Setenv("GEMINI_CLI_NO_RELAUNCH", "1")
	r.MergeJSON("~/.gemini/settings.json", Object{
		"model":     Object{"name": geminiModel},
		"security":  Object{"auth": Object{"selectedType": "gemini-api-key"}},
		"privacy":   Object{"usageStatisticsEnabled": false},
		"telemetry": Object{"enabled": false},
		"general":   Object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
	})
}

func (Gemini) headless(prompt string, resume bool, flags []string) []string {
	if resume {
		flags = append(flags, "--resume=latest")
	}
	return append(flags, "-p", prompt)
}

func (Gemini) tool(a action, r *Rig) toolCall {
	switch a := a.(type) {
	case shell:
		return toolCall{name: "run_shell_command", args: Object{"command": a.command}}
	case read:
		return toolCall{name: "read_file", args: Object{"file_path": r.Path(a.path)}}
	case write:
		return toolCall{name: "write_file", args: Object{"file_path": r.Path(a.path), "content": a.content}}
	case edit:
		return toolCall{name: "replace", args: Object{
			"file_path": r.Path(a.path), "instruction": "Replace it.", "old_string": a.from, "new_string": a.to,
		}}
	case mcp:
		return toolCall{name: "mcp_" + a.server + "_" + a.tool, args: a.args}
	case subagent:
		return toolCall{name: "invoke_agent", args: Object{"agent_name": "generalist", "prompt": a.task}}
	}
	return toolCall{}
}
