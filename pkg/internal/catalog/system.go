package catalog

// systemTools report on the machine and its processes.
var systemTools = []Program{
	{Name: "uptime", AnyFlag: true, Pass: []string{"uptime"}},
}
