package catalog

// archives list and unpack compressed files.
var archives = []Program{
	{
		Name:    "gzip gunzip",
		Flags:   "-d --decompress",
		Mutates: "replaces the files it is given",
		Unless:  "-c -l -t --stdout --list --test",
		Pass:    []string{"gzip -dc a.gz"},
		Fail:    []string{"gzip -d a.gz"},
	},
}
