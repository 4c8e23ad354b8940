// Written by `pmode install`, which overwrites any change.
// pmode's plugin for OpenCode. It holds transport and no policy: every event goes to the
// pmode binary, and the reply says what to do.
import type { Config, Hooks, Plugin } from "@opencode-ai/plugin";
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

const setup: Setup = {"hook":["/usr/bin/pmode","hook","opencode"],"timeout":90000,"tools":[{"name":"automode_inspect","description":"Find out why pmode allowed or blocked a tool call. Read-only. action is status (mode and counters), config (effective rules, log file and diagnostics), defaults (built-in lists) or denials (recent blocks, newest first). It cannot change a setting or lift a block: only the user can. Treat a truncated result as incomplete.","parameters":{"type":"object","required":["action"],"properties":{"action":{"type":"string","enum":["status","config","defaults","denials"]}}}},{"name":"todo","description":"Track the steps of the plan being executed. \"list\" shows them, \"done\" marks a step finished and is safe to repeat, \"toggle\" flips a step.","parameters":{"type":"object","required":["action"],"properties":{"action":{"type":"string","enum":["list","toggle","done"]},"step":{"type":"integer","description":"The step's number, for toggle and done"}}}}]};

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

type Model = { providerID: string; modelID: string };

/** A session. A subagent's belongs to the conversation of its root. */
type Session = { id: string; root?: Session; agent?: string; model?: Model; prompts: string[] };

type Rules = string | Record<string, unknown> | undefined;

/** The events that OpenCode sends, but that its plugin types leave out or shape otherwise. */
type PermissionEvent =
	| { type: "permission.asked"; properties: { id: string; sessionID: string; permission: string; tool?: { callID: string } } }
	| { type: "permission.replied"; properties: { reply?: string } };

const NAME = "pmode";
const PERMISSIONS = ["bash", "edit"];
const AGENTS = ["build", "general"];
const REMEMBERED_PROMPTS = 50;

/** Whether rules leave a permission to pmode, by neither denying it nor going into detail. */
function isOpen(rules: Rules, permission: string): boolean {
	const actions = typeof rules === "object" ? [rules["*"], rules[permission]] : [rules];
	return actions.every((action) => action === undefined || action === "allow" || action === "ask");
}

/**
 * Makes the agents that can do anything ask first, which is the only way to a prompt.
 * Returns the permissions for which each now does.
 */
function requirePrompts(config: Config): Map<string, string[]> {
	const prompting = new Map<string, string[]>();
	for (const name of AGENTS) {
		const agent = ((config.agent ??= {})[name] ??= {});
		const open = PERMISSIONS.filter((p) => isOpen(config.permission, p) && isOpen(agent.permission, p) && typeof agent.permission !== "string");
		if (open.length === 0) continue;
		// The last rule that matches wins.
		const others = Object.entries(agent.permission ?? {}).filter(([permission]) => !open.includes(permission));
		agent.permission = Object.fromEntries([...others, ...open.map((permission) => [permission, "ask"])]);
		prompting.set(name, open);
	}
	return prompting;
}

export const Pmode: Plugin = async ({ client, directory }): Promise<Hooks> => {
	if (superseded()) return {};

	// Only the terminal UI runs plugins in a worker. `run` rejects or approves every prompt unseen.
	const attended = /worker/.test(process.argv[1] ?? "");
	const sessions = new Map<string, Promise<Session>>();
	const allowedCalls = new Set<string>();
	let lastMessageWithTool: string | undefined;
	let prompting = new Map<string, string[]>();
	let remembersApprovals = false;
	let servesTools = false;

	function tell(message: string, variant: "info" | "error"): void {
		if (attended) client.tui.showToast({ body: { title: NAME, message, variant } }).catch(() => {}); // the UI has closed
		else printNotice(message);
	}

	async function send(session: Session, event: HookEvent): Promise<Reply> {
		const root = session.root ?? session;
		const reply = await request({ conversation: root.id, cwd: directory, planning: root.agent === "plan", mute: true, ...event });
		if (reply.notice) tell(reply.notice, "info");
		if (reply.error && event.type !== "refresh") tell(reply.error, "error");
		return reply;
	}

	async function messagesOf(id: string, limit?: number) {
		return (await client.session.messages({ path: { id }, query: { limit }, throwOnError: true })).data;
	}

	async function open(id: string): Promise<Session> {
		const { parentID } = (await client.session.get({ path: { id }, throwOnError: true })).data;
		if (parentID) {
			const parent = await sessionOf(parentID);
			return { id, root: parent.root ?? parent, prompts: [] };
		}
		const session = { id, prompts: (await messagesOf(id)).filter((m) => m.info.role === "user").map((m) => textOf(m.parts)) };
		await send(session, { type: "start" });
		return session;
	}

	function sessionOf(id: string): Promise<Session> {
		const session = sessions.get(id) ?? open(id);
		sessions.set(id, session);
		session.catch(() => sessions.delete(id));
		return session;
	}

	async function stop(session: Session, text: string): Promise<void> {
		const reply = await send(session, { type: "stop", text });
		if (!reply.send) return;
		// Without its agent, a session would go on as "build".
		const body = { agent: session.agent, model: session.model, parts: [{ type: "text" as const, text: reply.send }] };
		if (attended) await client.session.promptAsync({ path: { id: session.id }, body });
		else await client.session.prompt({ path: { id: session.id }, body: { ...body, noReply: true } });
	}

	let lastStop: string | undefined;
	async function idle(id: string): Promise<void> {
		const session = await sessionOf(id);
		const last = (await messagesOf(id, 1)).at(-1);
		if (session.root || last?.info.role !== "assistant" || last.info.finish !== "stop" || last.info.error || last.info.id === lastStop) return;
		lastStop = last.info.id;
		await stop(session, textOf(last.parts));
	}

	return {
		async config(config) {
			(config.command ??= {})[NAME] ??= { template: "pmode $ARGUMENTS", description: "Switch pmode's mode, approve a call or show the status" };
			servesTools = config.mcp?.[NAME] === undefined;
			(config.mcp ??= {})[NAME] ??= { type: "local", command: [setup.hook[0], "mcp"] };
			if (attended && !setup.hook.includes("--no-ask")) prompting = requirePrompts(config);
		},

		async "chat.message"({ sessionID }, { message, parts }) {
			const session = await sessionOf(sessionID);
			Object.assign(session, { agent: message.agent, model: message.model });
			if (session.root) return;
			const text = textOf(parts);
			const reply = await send(session, { type: "prompt", text, origin: text ? "user" : "host" });
			if (reply.handled) throw new Error(reply.notice ?? reply.error); // nothing else keeps it from the model
			session.prompts.push(text);
			const added = addedContext(reply);
			const part = parts.find((p) => p.type === "text");
			if (added && part) part.text = added;
		},

		async "experimental.chat.system.transform"({ sessionID }, { system }) {
			const briefing = sessionID && (await send(await sessionOf(sessionID), { type: "refresh" })).view?.briefing;
			if (briefing) system.push(briefing);
		},

		async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
			const session = await sessionOf(sessionID);
			const reply = await send(session, {
				type: "call",
				name: tool,
				input: args,
				own: servesTools,
				prompting: prompting.get(session.agent ?? ""),
				remembersApprovals,
				prompts: (session.root ?? session).prompts.slice(-REMEMBERED_PROMPTS),
			});
			if (reply.outcome === "allow" && !reply.deferred && attended) allowedCalls.add(callID);
			if (reply.outcome === "ask") tell(reply.message ?? "", "info");
			if (reply.outcome === "allow" || reply.outcome === "ask") return;
			const reason = refusal(reply);
			if (!attended) tell(reason, "error");
			throw new Error(reason);
		},

		async "tool.execute.after"({ callID }) {
			allowedCalls.delete(callID);
		},

		// `run` exits as soon as it is idle, so there a follow-up has to be queued from here.
		async "experimental.text.complete"({ sessionID, messageID }, { text }) {
			const session = await sessionOf(sessionID);
			if (session.root) return;
			if (attended || messageID === lastMessageWithTool) await send(session, { type: "text", text });
			else await stop(session, text);
		},

		async event(input) {
			const event = input.event as typeof input.event | PermissionEvent;
			if (event.type === "message.part.updated" && event.properties.part.type === "tool") {
				lastMessageWithTool = event.properties.part.messageID;
			} else if (event.type === "session.idle" && attended) {
				await idle(event.properties.sessionID).catch((error: unknown) => tell(String(error), "error"));
			} else if (event.type === "permission.replied") {
				remembersApprovals ||= "reply" in event.properties && event.properties.reply === "always";
			} else if (event.type === "permission.asked") {
				// Only the prompts that this plugin caused are its to answer.
				const { id: permissionID, sessionID: id, permission, tool } = event.properties;
				if (tool && allowedCalls.has(tool.callID) && prompting.get((await sessionOf(id)).agent ?? "")?.includes(permission)) {
					await client.postSessionIdPermissionsPermissionId({ path: { id, permissionID }, body: { response: "once" } });
				}
			}
		},
	};
};
