// Package mcp serves pmode's tools over the Model Context Protocol.
//
// It is built on a JSON-RPC library and not on the protocol's SDK, whose packages would
// add a tenth to the start of every hook. The tests use the SDK as their client.
package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/pmode/pmode/pkg/internal/agent"
)

// Server answers tool calls for the agents working in one directory.
type Server struct {
	Supervisor *agent.Supervisor
	Dir        string
	// Conversation serves the calls that cannot be traced to one; "" is the session.
	Conversation string
	Version      string
}

// revisions are the protocol's versions that are served, the preferred one first.
var revisions = []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}

type object = map[string]any

// params holds what the methods take.
type params struct {
	Revision  string          `json:"protocolVersion"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	Meta      struct {
		Call         string `json:"claudecode/toolUseId"` // which Claude Code's hook saw too
		Conversation string `json:"sessionId"`            // from Codex
	} `json:"_meta"`
}

// Run serves a client until it hangs up.
func (s Server) Run(ctx context.Context, in io.Reader, out io.Writer) {
	stream := jsonrpc2.NewPlainObjectStream(struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(in), out})
	<-jsonrpc2.NewConn(ctx, stream, jsonrpc2.HandlerWithError(s.handle)).DisconnectNotify()
}

func (s Server) handle(ctx context.Context, _ *jsonrpc2.Conn, req *jsonrpc2.Request) (any, error) {
	var p params
	if req.Params != nil {
		if err := json.Unmarshal(*req.Params, &p); err != nil {
			return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
		}
	}
	switch {
	case req.Notif || req.Method == "ping":
		return object{}, nil
	case req.Method == "initialize":
		return object{
			"protocolVersion": revisions[max(0, slices.Index(revisions, p.Revision))],
			"capabilities":    object{"tools": object{}},
			"serverInfo":      object{"name": "pmode", "version": s.Version},
		}, nil
	case req.Method == "tools/list":
		return object{"tools": tools()}, nil
	case req.Method == "tools/call":
		return s.call(ctx, p)
	}
	return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "method not found"}
}

func tools() (list []object) {
	for _, tool := range agent.Tools() {
		list = append(list, object{
			"name":        tool.Name,
			"description": tool.Description,
			"inputSchema": tool.Schema,
			// Hosts prompt for a tool without this hint, or refuse it when headless. Even
			// todo changes nothing but pmode's own checklist.
			"annotations": object{"readOnlyHint": true, "openWorldHint": false},
		})
	}
	return list
}

func (s Server) call(ctx context.Context, p params) (any, error) {
	if !slices.ContainsFunc(agent.Tools(), func(tool agent.ToolSpec) bool { return tool.Name == p.Name }) {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: "unknown tool " + p.Name}
	}
	r := s.Supervisor.Serve(ctx, s.Dir, cmp.Or(p.Meta.Conversation, s.Conversation),
		agent.Served{Tool: p.Name, Input: p.Arguments, ID: p.Meta.Call})
	return object{
		"content": []object{{"type": "text", "text": cmp.Or(r.Error, r.Result)}},
		"isError": r.Error != "",
	}, nil
}
