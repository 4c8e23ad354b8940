//go:build hosts

package hosttest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pmode/pmode/pkg/internal/host/hosttest"
)

func TestMain(m *testing.M) { os.Exit(hosttest.Main(m)) }

func TestHeadless(t *testing.T) {
	t.Parallel()
	hosttest.Each(t, func(t *testing.T, r *hosttest.Rig) {
		r.Model.Script(
			hosttest.Together(hosttest.Say("Looking."), hosttest.Shell("echo $((6 * 7))th")),
			hosttest.Write("notes.txt", "one\ntwo\n"),
			hosttest.Read("notes.txt"),
			hosttest.Edit("notes.txt", "two", "three"),
			hosttest.Say("Finished."),
		)
		out := r.Run("Take notes.", r.Host.Permissive()...).Must(t)

		wantText(t, out.Stdout, "Finished.")
		results := r.Model.Results()
		if n := len(r.Model.Requests()); n != 5 || len(results) != 4 {
			t.Fatalf("got %d requests and %d results, want 5 and 4", n, len(results))
		}
		wantText(t, results[0], "42th")
		wantText(t, results[2], "two")
		wantText(t, r.ReadFile("notes.txt"), "one\nthree\n")
		if got, want := r.Changes(), "?? notes.txt\n"; got != want {
			t.Errorf("changes = %q, want %q", got, want)
		}

		r.Model.Script(hosttest.Say("Again."))
		r.Resume("Once more.", r.Host.Permissive()...).Must(t)
		if last := r.Model.Last(); !last.Told("Take notes.") || !last.Told("Once more.") {
			t.Error("the resumed conversation lacks a prompt")
		}
	})
}

func TestSubagent(t *testing.T) {
	t.Parallel()
	hosttest.Each(t, func(t *testing.T, r *hosttest.Rig) {
		if r.Host == (hosttest.Pi{}) {
			return
		}
		r.Model.Script(hosttest.Subagent(hosttest.Shell("touch x"), hosttest.Say("Made.")), hosttest.Say("Finished."))
		r.Run("Delegate.", r.Host.Permissive()...).Must(t)

		own := slices.DeleteFunc(r.Model.Requests(), func(q hosttest.Request) bool { return !q.Subagent })
		if len(own) != 2 || !r.Exists("x") {
			t.Errorf("the subagent made %d requests and the changes %q, want 2 and x", len(own), r.Changes())
		}
	})
}

func TestMCP(t *testing.T) {
	t.Parallel()
	server, err := filepath.Abs("testdata/server.mjs")
	if err != nil {
		t.Fatal(err)
	}
	hosttest.Each(t, func(t *testing.T, r *hosttest.Rig) {
		servers := hosttest.Object{"mcpServers": hosttest.Object{"demo": hosttest.Object{"command": "node", "args": []string{server}}}}
		flags := r.Host.Permissive()
		switch r.Host.(type) {
		case hosttest.Pi:
			r.WriteFile("~/.pi/agent/extensions/demo.ts", `export default (pi) => pi.registerTool({
				name: "greet", label: "Greet", description: "Greets.", parameters: { type: "object" },
				execute: async (_, { who }) => ({ content: [{ type: "text", text: "hello " + who }] }) })`)
		case hosttest.Claude:
			r.MergeJSON("~/.claude.json", servers)
			flags = append(flags, "--allowedTools=mcp__demo")
		case hosttest.Codex:
			r.Exec("codex", "mcp", "add", "demo", "--", "node", server).Must(t)
		case hosttest.Gemini:
			r.MergeJSON("~/.gemini/settings.json", servers)
		case hosttest.OpenCode:
			r.WriteFile("~/.config/opencode/plugins/demo.js", fmt.Sprintf(`export const Demo = async () => ({
				config: async (c) => { c.mcp = { demo: { type: "local", command: ["node", %q] } } } })`, server))
		}
		r.Model.Script(hosttest.MCP("demo", "greet", hosttest.Object{"who": "world"}), hosttest.Say("Finished."))
		r.Run("Greet.", flags...).Must(t)
		wantText(t, strings.Join(r.Model.Results(), "\n"), "hello world")
	})
}

func TestUI(t *testing.T) {
	t.Parallel()
	hosttest.Each(t, func(t *testing.T, r *hosttest.Rig) {
		r.Model.Script(hosttest.Shell("touch x"), hosttest.Say("First answer."), hosttest.Say("Second answer."))
		ui := r.UI(r.Host.Permissive()...)
		ui.Submit("Make x;")
		ui.Await("First answer.")
		ui.Submit("Say more.")
		ui.Await("Second answer.")
		if !r.Exists("x") || !r.Model.Last().Told("Make x;") {
			t.Error("the prompt or the command was lost")
		}
	})
}

func TestRPC(t *testing.T) {
	t.Parallel()
	r := hosttest.New(t, hosttest.Pi{})
	r.WriteFile("~/.pi/agent/extensions/ask.ts", `export default (pi) => pi.on("tool_call",
		async (_, ctx) => ({ block: true, reason: await ctx.ui.select("Why not?", ["too early", "too late"]) }))`)
	r.Model.Script(hosttest.Tool("bash", hosttest.Object{"command": "true"}), hosttest.Fail(400))

	pi := r.RPC()
	pi.Prompt("Try.")
	pi.Answer(pi.Dialog("select"), "too late")
	pi.Await("agent_settled")
	pi.Close()
	if got := r.Model.Results(); !slices.Equal(got, []string{"too late"}) {
		t.Errorf("results = %q, want the answer", got)
	}
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %q, want it to contain %q", got, want)
	}
}
