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

export const setup: Setup = { hook: ["pmode"], timeout: 0, tools: [] };

export type Choice = { value: string; label: string };

export type View = { mode: string; status: string; steps?: string[]; todo: boolean; briefing: string; snapshot: string };

/** pmode's answer to an event, as its manual for `pmode hook generic` describes it. */
export type Reply = {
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

export type HookEvent = { type: string; [field: string]: unknown };

/** Whether another copy of this file is in charge. */
export function superseded(): boolean {
	return setup.userCopy !== undefined && existsSync(setup.userCopy);
}

/** Sends pmode one event. It never throws: any failure is a reply that blocks. */
export async function request(event: HookEvent, signal?: AbortSignal): Promise<Reply> {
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
export function textOf(content: string | readonly { type: string; text?: string; synthetic?: boolean }[]): string {
	if (typeof content === "string") return content;
	return content.flatMap((part) => (part.type === "text" && !part.synthetic ? [part.text] : [])).join("\n\n");
}

/** What a reply has for the model besides the briefing, which goes into each request anyway. */
export function addedContext(reply: Reply): string | undefined {
	return reply.context?.replace(reply.view?.briefing ?? "", "").trim();
}

/** Why a call that the reply did not allow has not run. */
export function refusal(reply: Reply): string {
	return reply.message ?? "[pmode] This call did not run, because pmode gave no verdict.";
}

/** Tells the user something where there is no UI. */
export function printNotice(text: string): void {
	console.error(text.startsWith("[pmode]") ? text : `[pmode] ${text}`);
}
