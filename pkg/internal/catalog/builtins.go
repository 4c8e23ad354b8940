package catalog

// builtins are the shell's own commands.
var builtins = []Program{
	{Name: "echo true false : cd pwd [[ ((", AnyFlag: true, Pass: []string{"cd src && echo hi"}},
}
