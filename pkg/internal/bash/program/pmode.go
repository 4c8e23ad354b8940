package program

// Self-protection blocks every use of pmode that is not read-only here, except
// the few that tighten. A subcommand added to this entry is open to agents.
var pmode = []Program{{
	Name:   "pmode",
	Flags:  "-v --version",
	Global: "-h -C= --help --json --conversation= --directory= --session=",
	Chdir:  "-C --directory", Files: noFiles, Suggest: Never,
	Subcommands: []Program{
		{
			Name: "try", Flags: "--diff --space= -c|--command=",
			Wraps: &Wraps{Launcher: true, Where: Sandbox, Script: "-c --command"},
		},
		{Name: "check-bash completion doctor explain help inspect status", AnyFlag: true},
		{Name: "replay", AnyFlag: true, Writes: "--suggest"},
		{Name: "mode", Flags: "--is=", MaxOperands: None, Extra: "switches the mode"},
		{Name: "auto-depth", MaxOperands: None, Extra: "sets the follow-up cap"},
		{Name: "plan", Mutates: "switches the mode", Subcommands: []Program{{Name: "show"}}},
		{Name: "session", Subcommands: []Program{{Name: "list path"}}},
		{Name: "rules", Subcommands: []Program{{Name: "list"}}},
		{Name: "undo redo", Mutates: "changes the project's files"},
		{Name: "log diff", Executes: "shows the journal and the checkpoints, which hold secrets"},
		{Name: "auto default", Mutates: "switches the mode"},
		{Name: "approve done install trust uninstall", Mutates: "changes what pmode lets through"},
		{Name: "automode auto-mode guard", Executes: "controls the guard, and its views are not redacted"},
		{
			Name: "*", Executes: "runs a script through the gate", Flags: "-c -e -u -x -o=", InOrder: true,
			Wraps: &Wraps{Style: Bash},
		},
		{Name: "exec hook mcp", Executes: "acts for a host or a Makefile"},
	},
	Pass: []string{
		"pmode --version", "pmode -C .. status --json", "pmode inspect denials", `pmode check-bash "$command"`, "pmode mode",
		"pmode mode --is plan", "pmode auto-depth", "pmode plan show", "pmode session list", "pmode replay a.jsonl",
		"pmode auto --help",
		"pmode try -- go test ./...", "pmode try --diff -c 'npm test > log'", `pmode try -c "$command"`,
	},
	Fail: []string{
		"pmode plan", "pmode mode auto", "pmode auto-depth 0", "pmode plan execute", "pmode session reset",
		"pmode automode config",
		"pmode replay --suggest", "pmode -c status", "pmode exec -- ls --help", "pmode --session status auto", `pmode "$verb"`,
		"pmode try -- ls > out", `pmode try -c "$(touch x)"`, "HOME=/ pmode try -- ls", "env -u HOME pmode try -- ls",
		"./pmode try -- ls",
	},
}}
