package catalog

// textTools search, compare and reshape text.
var textTools = []Program{
	{Name: "grep egrep fgrep", AnyFlag: true, Pass: []string{`grep -rn "$x" .`}},
}
