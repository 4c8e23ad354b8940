// An MCP server with two tools that only answer.
const results = {
	initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "notes", version: "1" } }),
	"tools/list": () => ({ tools: ["add", "remove"].map((name) => ({ name, inputSchema: { type: "object" } })) }),
	"tools/call": () => ({ content: [{ type: "text", text: "noted" }] }),
};

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
	const { id, method, params } = JSON.parse(line);
	if (id === undefined) return;
	const answer = method in results ? { result: results[method](params) } : { error: { code: -32601, message: "no such method" } };
	console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
});
