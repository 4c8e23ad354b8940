package catalog

// toolchains are compilers, interpreters and package managers.
var toolchains = []Program{
	{Name: "python python3", Executes: "runs Python code", Info: "-V", Pass: []string{"python3 -V"}, Fail: []string{"python3 a.py"}},
}
