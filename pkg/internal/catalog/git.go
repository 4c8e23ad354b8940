package catalog

// gitTools holds git.
var gitTools = []Program{
	{
		Name:  "git",
		Flags: "-C= --no-pager",
		Subcommands: []Program{
			{Name: "status", AnyFlag: true, Pass: []string{"git -C src status -s"}},
			{Name: "log", Flags: "-# --oneline", Writes: "--output=", Pass: []string{"git log -5"}, Fail: []string{"git log --output=x"}},
			{Name: "commit", Mutates: "records a commit", Fail: []string{"git commit -m x"}},
		},
	},
}
