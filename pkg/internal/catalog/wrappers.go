package catalog

// wrappers run another command, which is judged by itself.
var wrappers = []Program{
	{Name: "timeout", AnyFlag: true, Pass: []string{"timeout 5 ls"}},
}
