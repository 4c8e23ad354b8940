package catalog

// coreutils are the programs that every Unix has.
var coreutils = []Program{
	{Name: "ls cat head tail wc", AnyFlag: true, Pass: []string{"ls -la *", "cat a | head -5"}},
	{
		Name:   "sort",
		Flags:  "-n -r -u -k= -t= --key= --reverse",
		Writes: "-o= --output=",
		Runs:   "--compress-program=",
		Pass:   []string{"sort -t, -k2 a.csv"},
		Fail:   []string{"sort -uo out a.csv", "sort *"},
	},
	{
		Name:        "uniq",
		Flags:       "-c -d -u",
		MaxOperands: 1,
		Extra:       "writes to its second operand",
		Pass:        []string{"uniq -c a"},
		Fail:        []string{"uniq a b", "uniq ./*", "uniq a -c"},
	},
}
