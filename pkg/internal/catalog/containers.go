package catalog

// containers query container engines and clusters.
var containers = []Program{
	{Name: "docker", Subcommands: []Program{{Name: "ps", AnyFlag: true, Pass: []string{"docker ps -a"}}}},
}
