package catalog

// writers are listed so that a verdict can say what they change.
var writers = []Program{
	{Name: "rm", Mutates: "deletes files", Pass: []string{"rm --help"}, Fail: []string{"rm -rf x"}},
	{Name: "touch", Mutates: "creates files or changes their times", Fail: []string{"touch x"}},
}
