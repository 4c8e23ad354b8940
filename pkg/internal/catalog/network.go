package catalog

// networkTools query other machines.
var networkTools = []Program{
	{
		Name:    "curl",
		Flags:   "-s -S -L -f",
		Values:  []Value{{"-X= --request=", "GET HEAD"}},
		Writes:  "-O -o=",
		Network: AddressRead,
		Net:     []string{"curl -s -X GET https://example.com"},
		Fail:    []string{"curl -X POST https://example.com"},
	},
}
