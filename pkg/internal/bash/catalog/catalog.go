// Package catalog knows which uses of which programs change nothing.
//
// It is an allow-list: a program, subcommand or flag that is not listed is
// [Unknown]. Each program is one [Program] literal in the file of its family,
// and should be checkable against its manual at a glance:
//
//	{
//		Name:   "sort",
//		Flags:  "-n -r -u -k= -t= --key= --reverse",
//		Writes: "-o= --output=",
//		Runs:   "--compress-program=",
//		Pass:   []string{"sort -t, -k2 a.csv"},
//		Fail:   []string{"sort -uo out a.csv"},
//	},
//
// Lists are words separated by single spaces, and flags are spelled as for
// [shell.Getopt]. Get each flag's value right: a flag wrongly said to take one
// hides the flag after it. Where GNU and BSD disagree, list it without.
//
// Entries are plain data that the linker lays out, so they must not call
// functions. The tests run every example, and "go generate" rewrites
// docs/programs.md from the entries.
package catalog

import "github.com/pmode/pmode/pkg/internal/bash/shell"

//go:generate go test -run TestProgramsPage -update

// A Program describes a program or one of its subcommands.
type Program struct {
	// Name lists the name and its aliases. The subcommand named "*" gets the
	// arguments that are neither its parent's flags nor another subcommand.
	Name string

	Flags  string // flags that are harmless
	Global string // likewise, and every subcommand takes them too
	Writes string // flags that write
	Runs   string // flags that run another program, or read options from a file
	Values []Value

	// AnyFlag says that unlisted flags are harmless. With no other rule, words
	// that are not known until run time pass too.
	AnyFlag bool

	// How flags are read; see [shell.Getopt]. Subcommands inherit SingleDash.
	// Set Abbreviate only if no unlisted flag is a prefix of a listed one.
	InOrder, Abbreviate, SingleDash bool

	// BareSwitches says that a value on a flag that takes none becomes an operand, so
	// that `npm --json=test ls` runs the tests. Subcommands inherit it.
	BareSwitches bool

	// MaxOperands limits the operands: 0 is any number and [None] is none.
	// Extra says what a further one does, as in "writes to its second operand".
	MaxOperands int
	Extra       string

	// Mutates or Executes says why the program is not read-only, as in "deletes
	// files" or "runs the project's tests". With Subcommands, they describe its
	// use without one.
	Mutates, Executes string

	// Unless lists harmless flags that lift Mutates, Executes and MaxOperands,
	// such as --dry-run or --list.
	Unless string

	// Network is [ServiceRead] or [AddressRead] for a program that queries
	// another machine. Subcommands inherit it unless they are Local.
	Network Verdict
	Local   bool

	// Online lists harmless flags, such as --outdated, that make a local program
	// query its service.
	Online string

	// Info lists further arguments, such as -V, that only print when they stand
	// alone. --help always does, and so does --version for a whole program,
	// unless NoInfo is set, which subcommands inherit.
	Info   string
	NoInfo bool

	// Subcommands are chosen by the first operand. Of this entry's flags they
	// inherit only Global.
	Subcommands []Program

	// Check judges what data cannot, once the rules above have passed. For an
	// entry with Subcommands it sees the flags before the subcommand.
	Check func(Call) Finding

	// noDigitFlags says that the program refuses -5, so a number that could be
	// negative is an operand or an error.
	noDigitFlags bool

	// Examples are whole shell commands that are read-only, network reads, or neither.
	Pass, Net, Fail []string
}

// None is the MaxOperands of a program that takes no operand.
const None = -1

// A Value restricts flags to some values.
type Value struct {
	Flags string // as in "-X= --method="
	OneOf string // as in "GET HEAD"; a trailing * matches any text
}

// A Family is a group of programs that share a file and a heading in the docs.
type Family struct {
	Title    string
	Programs []Program
}

// Families returns the whole catalog.
func Families() [23]Family {
	return [...]Family{
		{"Text and search", textTools},
		{"Git", gitTools},
		{"Core utilities", coreutils},
		{"Shell builtins", builtins},
		{"Finders and stream editors", irregulars},
		{"Wrappers and shells", wrappers},
		{"GitHub and other forges", forges},
		{"Compilers and build tools", toolchains},
		{"JavaScript", javascriptTools},
		{"Python, Ruby and PHP", scriptingTools},
		{"Package and version managers", packageManagers},
		{"Linters, trackers and agents", developerTools},
		{"Data and binaries", formatTools},
		{"Writers", writers},
		{"System and processes", systemTools},
		{"Services and system packages", services},
		{"macOS", macTools},
		{"Archives", archives},
		{"Network", networkTools},
		{"Containers and clusters", containers},
		{"Cloud services", cloudTools},
		{"Other version control", versionControl},
		{"pmode itself", pmode},
	}
}

// Lookup returns the entry for a program's name, or nil.
func Lookup(name string) *Program {
	for _, family := range Families() {
		if p := named(family.Programs, name); p != nil {
			return p
		}
	}
	return nil
}

func named(programs []Program, name string) *Program {
	for i := range programs {
		if p := &programs[i]; p.Name == name || len(p.Name) > len(name)+1 && shell.HasWord(p.Name, name) {
			return p
		}
	}
	return nil
}
