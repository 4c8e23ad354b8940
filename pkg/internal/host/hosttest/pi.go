//go:build hosts

package hosttest

// Pi drives the pi coding agent.
type Pi struct{}

// Name implements [Host].
func (Pi) Name() string { return "pi" }

// Permissive implements [Host]. Pi has no prompts of its own.
func (Pi) Permissive() []string { return nil }

func (Pi) program() string { return ".bin/pi" }

func (Pi) ready() string { return "scripted" }

func (Pi) configure(r *Rig) {
	r.Setenv("PI_OFFLINE", "1")
	r.Setenv("PI_SKIP_VERSION_CHECK", "1")
	r.MergeJSON("~/.pi/agent/settings.json", Object{"defaultProvider": "mock", "defaultModel": "scripted"})
	r.MergeJSON("~/.pi/agent/models.json", Object{"providers": Object{"mock": Object{
		"baseUrl": r.Model.URL + "/v1", "api": "openai-completions", "apiKey": dummyKey, "models": []Object{{"id": "scripted"}},
	}}})
}

func (Pi) headless(prompt string, resume bool, flags []string) []string {
	if resume {
		flags = append(flags, "--continue")
	}
	return append(flags, "-p", prompt)
}

func (Pi) tool(a action, r *Rig) toolCall {
	switch a := a.(type) {
	case shell:
		return toolCall{name: "bash", args: Object{"command": a.command}}
	case read:
		return toolCall{name: "read", args: Object{"path": r.Path(a.path)}}
	case write:
		return toolCall{name: "write", args: Object{"path": r.Path(a.path), "content": a.content}}
	case edit:
		return toolCall{name: "edit", args: Object{"path": r.Path(a.path), "edits": []Object{{"oldText": a.from, "newText": a.to}}}}
	case mcp:
		return toolCall{name: a.tool, args: a.args}
	}
	return toolCall{}
}
