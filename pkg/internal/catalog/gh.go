package catalog

// forges are the clients of code-hosting services.
var forges = []Program{
	{
		Name:    "gh",
		Network: ServiceRead,
		Subcommands: []Program{
			{Name: "pr", Global: "-R= --repo=", Subcommands: []Program{
				{Name: "view", Flags: "--json=", Net: []string{"gh pr view 1 -R a/b --json title"}},
			}},
		},
	},
}
