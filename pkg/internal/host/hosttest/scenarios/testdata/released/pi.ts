// Written by `pmode install`, which overwrites any change.
// pmode's extension for pi. It holds the user interface and no policy: every event
// goes to the pmode binary, and the reply says what to do.
import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";

/** What the install decided. */
type Setup = {
	/** The command line of pmode's hook. */
	hook: [string, ...string[]];
	/** The user's copy of this file, if this one is a project's. */
	userCopy?: string;
	/** How long a tool call may wait for its verdict, in milliseconds. */
	timeout: number;
	tools: { name: string; description: string; parameters: Record<string, unknown> }[];
};

const setup: Setup = {"hook":["/usr/bin/pmode","hook","pi"],"timeout":90000,"tools":[{"name":"automode_inspect","description":"Find out why pmode allowed or blocked a tool call. Read-only. action is status (mode and counters), config (effective rules, log file and diagnostics), defaults (built-in lists) or denials (recent blocks, newest first). It cannot change a setting or lift a block: only the user can. Treat a truncated result as incomplete.","parameters":{"type":"object","required":["action"],"properties":{"action":{"type":"string","enum":["status","config","defaults","denials"]}}}},{"name":"todo","description":"Track the steps of the plan being executed. \"list\" shows them, \"done\" marks a step finished and is safe to repeat, \"toggle\" flips a step.","parameters":{"type":"object","required":["action"],"properties":{"action":{"type":"string","enum":["list","toggle","done"]},"step":{"type":"integer","description":"The step's number, for toggle and done"}}}}]};

type Choice = { value: string; label: string };

type View = { mode: string; status: string; steps?: string[]; todo: boolean; briefing: string; snapshot: string };

/** pmode's answer to an event, as its manual for `pmode hook generic` describes it. */
type Reply = {
	outcome?: "allow" | "ask" | "block";
	reason?: string;
	message?: string;
	deferred?: boolean;
	choices?: Choice[];
	context?: string;
	notice?: string;
	send?: string;
	handled?: boolean;
	result?: string;
	error?: string;
	view?: View;
};

type HookEvent = { type: string; [field: string]: unknown };

/** Whether another copy of this file is in charge. */
function superseded(): boolean {
	return setup.userCopy !== undefined && existsSync(setup.userCopy);
}

/** Sends pmode one event. It never throws: any failure is a reply that blocks. */
async function request(event: HookEvent, signal?: AbortSignal): Promise<Reply> {
	const [binary, ...args] = setup.hook;
	// Only a tool call can be waiting for the reviewer.
	const timeout = event.type === "call" ? setup.timeout : setup.timeout / 10;
	try {
		const output = await new Promise<string>((resolve, reject) => {
			const child = execFile(binary, args, { timeout, signal, killSignal: "SIGKILL", maxBuffer: 64 << 20 }, (error, stdout) =>
				error ? reject(error.killed ? new Error("it did not answer in time") : error) : resolve(stdout),
			);
			child.stdin?.on("error", () => {}); // the exit says what went wrong
			child.stdin?.end(JSON.stringify(event));
		});
		return { ...JSON.parse(output) };
	} catch (cause) {
		if (signal?.aborted) return { outcome: "block", message: "[pmode] This call did not run, because the user interrupted it." };
		const error = `${binary} failed (${String(cause).split("\n")[0]}). Tool calls are blocked until pmode is installed again, or its file is removed.`;
		return { outcome: "block", message: `[pmode] This call did not run, because ${error}`, error };
	}
}

/** The text of a message, without what the host made up itself. */
function textOf(content: string | readonly { type: string; text?: string; synthetic?: boolean }[]): string {
	if (typeof content === "string") return content;
	return content.flatMap((part) => (part.type === "text" && !part.synthetic ? [part.text] : [])).join("\n\n");
}

/** What a reply has for the model besides the briefing, which goes into each request anyway. */
function addedContext(reply: Reply): string | undefined {
	return reply.context?.replace(reply.view?.briefing ?? "", "").trim();
}

/** Why a call that the reply did not allow has not run. */
function refusal(reply: Reply): string {
	return reply.message ?? "[pmode] This call did not run, because pmode gave no verdict.";
}

/** Tells the user something where there is no UI. */
function printNotice(text: string): void {
	console.error(text.startsWith("[pmode]") ? text : `[pmode] ${text}`);
}

/** What is kept in the session's branch. `hidden` are the tools that plan mode took away. */
type Saved = { snapshot: string; hidden: string[] };

const NAME = "pmode";
const WRITERS = ["edit", "write"];
const WIDGET_LINES = 10;
const RPC_DIALOG_TIMEOUT = 5 * 60_000;
const SHIFT_TAB = /^\x1b\[(Z|9;2(:1)?u|27;2;9~)$/;

const COMMANDS: Record<string, string> = {
	default: "Ask before anything that is not a read",
	plan: "Read only, and propose a plan",
	auto: "Run without asking, and keep going",
	mode: "Choose the permission mode",
	"auto-depth": "Show or set how often auto mode continues by itself",
	done: "Stop auto mode from continuing",
	automode: "The guard: status, config, defaults, denials, on, off, reload, reset, model",
};

function isThisFile(path: string | undefined): boolean {
	try {
		return path !== undefined && realpathSync(path) === realpathSync(fileURLToPath(import.meta.url));
	} catch {
		return false; // a built-in tool has no file
	}
}

/** The entries from which pmode can restore a session of the pi-permission-modes extension. */
function legacyEntries(branch: SessionEntry[]): SessionEntry[] {
	if (!branch.some((entry) => entry.type === "custom" && entry.customType === "modes")) return [];
	return branch.filter((entry) => entry.type !== "message" || entry.message.role !== "toolResult" || entry.message.toolName === "todo");
}

export default function (pi: ExtensionAPI): void {
	if (superseded()) return;

	let saved: Saved = { snapshot: "", hidden: [] };
	let lastText = "";
	let lastError: string | undefined;
	let openDialogs = 0;
	let switching: Promise<unknown> = Promise.resolve();

	function tell(ctx: ExtensionContext, text: string, level: "info" | "warning" | "error"): void {
		if (ctx.hasUI) ctx.ui.notify(text, level);
		else printNotice(text);
	}

	function show(ctx: ExtensionContext, view: View): void {
		const colour = view.mode === "plan" ? "warning" : view.mode === "auto" ? "accent" : "dim";
		ctx.ui.setStatus(NAME, ctx.mode === "tui" ? ctx.ui.theme.fg(colour, view.status) : view.status);
		const steps = view.steps ?? [];
		const first = Math.max(0, Math.min(steps.findIndex((step) => step.includes("☐")) - 1, steps.length - WIDGET_LINES));
		ctx.ui.setWidget(NAME, view.steps?.slice(first, first + WIDGET_LINES));
	}

	/** Offers the model the tools of the mode, and returns the ones that are held back. */
	function offerTools(view: View): string[] {
		const active = pi.getActiveTools();
		const all = [...new Set([...active, ...saved.hidden])];
		const hidden = view.mode === "plan" ? all.filter((name) => WRITERS.includes(name)) : [];
		let wanted = all.filter((name) => !hidden.includes(name));
		if (isOwnTool("todo") && wanted.includes("todo") !== view.todo) {
			wanted = view.todo ? [...wanted, "todo"] : wanted.filter((name) => name !== "todo");
		}
		if (wanted.join() !== active.join()) pi.setActiveTools(wanted);
		return hidden;
	}

	function sourceOf(tool: string): { source: string; path: string } | undefined {
		return pi.getAllTools().find(({ name }) => name === tool)?.sourceInfo;
	}

	function isOwnTool(tool: string): boolean {
		return setup.tools.some(({ name }) => name === tool) && isThisFile(sourceOf(tool)?.path);
	}

	/** Sends an event, and shows and stores what comes back. */
	async function send(ctx: ExtensionContext, event: HookEvent): Promise<Reply> {
		const session = ctx.sessionManager;
		const where = { conversation: session.getSessionId(), cwd: ctx.cwd, sessionFile: session.getSessionFile(), sessionDir: session.getSessionDir() };
		const reply = await request({ ...where, mute: true, ...event }, event.type === "call" ? ctx.signal : undefined);
		if (reply.view) {
			show(ctx, reply.view);
			const now: Saved = { snapshot: reply.view.snapshot, hidden: offerTools(reply.view) };
			if (JSON.stringify(now) !== JSON.stringify(saved)) pi.appendEntry(NAME, (saved = now));
		}
		if (reply.notice) tell(ctx, reply.notice, "info");
		const repeated = reply.error === lastError && event.type !== "command";
		if (reply.error && !repeated && event.type !== "tool") tell(ctx, reply.error, "error");
		lastError = reply.error;
		return reply;
	}

	async function choose(ctx: ExtensionContext, title: string, choices: Choice[]): Promise<string | undefined> {
		const timeout = ctx.mode === "rpc" ? RPC_DIALOG_TIMEOUT : undefined; // a client need not answer
		const label = await ctx.ui.select(title, choices.map((choice) => choice.label), { signal: ctx.signal, timeout });
		return choices.find((choice) => choice.label === label)?.value;
	}

	/** Lets the user pick one of the commands that a reply offers, and runs it. */
	async function followMenu(ctx: ExtensionContext, title: string, reply: Reply): Promise<Reply> {
		const name = reply.choices && ctx.hasUI ? await choose(ctx, title, reply.choices) : undefined;
		if (name === undefined) return reply;
		const text = name === "refine" ? await ctx.ui.editor("What should change in the plan?") : "";
		return send(ctx, { type: "command", name, text });
	}

	async function restore(ctx: ExtensionContext, event: HookEvent): Promise<void> {
		const branch = ctx.sessionManager.getBranch();
		const entry = branch.findLast((e) => e.type === "custom" && e.customType === NAME);
		const stored = entry?.type === "custom" ? (entry.data as Partial<Saved> | undefined) : undefined;
		const legacy = stored ? [] : legacyEntries(branch);
		// pi brings back the tools of a branch as they were, so also without what plan mode took.
		const hidden = new Set([...saved.hidden, ...(stored?.hidden ?? (legacy.length > 0 ? WRITERS : []))]);
		saved = { snapshot: stored?.snapshot ?? "", hidden: [...hidden] };
		await send(ctx, { ...event, snapshot: saved.snapshot, legacy });
	}

	pi.registerFlag("permission-mode", { type: "string", description: "Start in this mode: default, plan or auto" });

	for (const [name, description] of Object.entries({ ...COMMANDS, [NAME]: "Send pmode a command: status, execute, refine, approve" })) {
		pi.registerCommand(name, {
			description,
			handler: async (args, ctx) => {
				const [, verb = "status", rest = ""] = /^\s*(\S+)\s*([^]*)$/.exec(args) ?? [];
				const command = name === NAME ? { name: verb, text: rest } : { name, text: args };
				const reply = await followMenu(ctx, "Permission mode", await send(ctx, { type: "command", ...command }));
				if (!reply.send) return;
				pi.sendMessage({ customType: NAME, content: reply.send, display: true }, { triggerTurn: true, deliverAs: "followUp" });
				if (!ctx.hasUI) await ctx.waitForIdle(); // or pi would exit
			},
		});
	}

	function registerTool({ name, description, parameters }: (typeof setup.tools)[number]): void {
		pi.registerTool({
			name,
			label: name,
			description,
			parameters,
			execute: async (_id, input, _signal, _onUpdate, ctx) => {
				const reply = await send(ctx, { type: "tool", name, input });
				if (reply.error) throw new Error(reply.error);
				return { content: [{ type: "text", text: reply.result ?? "" }], details: undefined };
			},
		});
	}

	pi.on("session_start", async ({ reason }, ctx) => {
		// Registered at load, a name that another extension has would stop pi from starting.
		setup.tools.filter(({ name }) => sourceOf(name) === undefined).forEach(registerTool);
		ctx.ui.onTerminalInput((data) => {
			if (openDialogs > 0 || !SHIFT_TAB.test(data)) return undefined;
			switching = switching.then(() => send(ctx, { type: "command", name: "mode", text: "next" })).catch(() => {}); // the session has ended
			return { consume: true };
		});
		const mode = reason === "startup" || reason === "new" ? pi.getFlag("permission-mode") : undefined;
		await restore(ctx, { type: reason === "reload" || reason === "fork" ? "restore" : "start", mode });
	});
	pi.on("session_tree", (_event, ctx) => restore(ctx, { type: "restore" }));
	pi.on("ui_prompt_start", () => void openDialogs++);
	pi.on("ui_prompt_end", () => void openDialogs--);

	pi.on("input", async ({ text, source }, ctx) => {
		await switching;
		const reply = await send(ctx, { type: "prompt", text, origin: source === "extension" ? "host" : "user" });
		if (reply.handled) return { action: "handled" };
		const added = addedContext(reply);
		return added ? { action: "transform", text: added } : { action: "continue" };
	});

	// The briefing goes into each request and never into the session, so it cannot go stale.
	pi.on("context", async (event, ctx) => {
		const briefing = (await send(ctx, { type: "refresh" })).view?.briefing;
		const messages = event.messages.filter((m) => m.role !== "custom" || m.customType !== "modes-context");
		const turn = Math.max(0, messages.findLastIndex((m) => m.role === "user" || m.role === "custom"));
		if (briefing) messages.splice(turn, 0, { role: "custom", customType: NAME, content: briefing, display: false, timestamp: Date.now() });
		return { messages };
	});

	pi.on("tool_call", async ({ toolName: name, input }, ctx) => {
		const origin = { own: isOwnTool(name), builtin: sourceOf(name)?.source === "builtin" };
		const call = { type: "call", name, input, ...origin, leaf: ctx.sessionManager.getLeafId(), asker: ctx.hasUI ? "dialog" : "" };
		let reply = await send(ctx, call);
		if (reply.outcome === "ask") {
			const choice = await choose(ctx, reply.message ?? name, reply.choices ?? []);
			reply = await send(ctx, { ...call, answer: { choice: choice ?? "block", reason: reply.reason } });
		}
		if (reply.outcome === "allow") return undefined;
		const reason = refusal(reply);
		if (!ctx.hasUI) tell(ctx, reason, "warning");
		return { block: true, reason };
	});

	pi.on("message_end", async ({ message }, ctx) => {
		if (message.role !== "assistant") return;
		lastText = textOf(message.content);
		if (lastText && message.stopReason !== "stop") await send(ctx, { type: "text", text: lastText });
	});

	// Only here is it certain that the model has finished, and that nothing else is queued.
	pi.on("agent_before_settle", async (event, ctx) => {
		if (event.continue) return undefined;
		const stop = await send(ctx, { type: "stop", text: lastText, aborted: event.outcome !== "completed" });
		const { send: content } = await followMenu(ctx, "The plan is ready. What next?", stop);
		if (!content) return undefined;
		return { entries: [...event.entries, { type: "custom_message", customType: NAME, content, display: true }], continue: true };
	});
}
