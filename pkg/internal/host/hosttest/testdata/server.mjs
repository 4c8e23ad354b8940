// An MCP server on stdio with one tool, "greet".
import { createInterface } from "node:readline";

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "demo", version: "1" },
  }),
  "tools/list": () => ({
    tools: [{
      name: "greet",
      description: "Greets.",
      inputSchema: { type: "object", properties: { who: { type: "string" } } },
      annotations: { readOnlyHint: true },
    }],
  }),
  "tools/call": (params) => ({ content: [{ type: "text", text: `hello ${params.arguments.who}` }] }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const answer = method in methods ? { result: methods[method](params) } : { error: { code: -32601, message: "no such method" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
