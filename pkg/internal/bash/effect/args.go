package effect

import (
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
)

// Args holds a command's arguments, sorted into flags and operands. An argument
// that is not known until run time counts as an operand.
type Args struct {
	Flags    []shell.Arg
	Operands []shell.Word
}

// Scan sorts words for a program that takes the listed flags, which are written
// as for [shell.Getopt]. Only those that take a value or may be abbreviated matter.
func Scan(words []shell.Word, flags ...string) Args {
	var a Args
	for arg := range (shell.Getopt{Flags: flags, Abbreviate: true}).Scan(words) {
		switch {
		case arg.Kind == shell.Flag:
			a.Flags = append(a.Flags, arg)
		case arg.Kind == shell.Operand || !strings.HasPrefix(arg.Word.Text, "-"):
			a.Operands = append(a.Operands, arg.Word)
		}
	}
	return a
}

// ArgsOf sorts the arguments of c by what this package knows of its program.
func ArgsOf(c shell.Command) Args { return lookup(programs, c.Name()).scan(c.Args()) }

// Has reports whether one of the listed flags is given.
func (a Args) Has(flags string) bool {
	return slices.ContainsFunc(a.Flags, func(f shell.Arg) bool { return listed(flags, f.Name) })
}

// Values returns the values given to the listed flags.
func (a Args) Values(flags string) []shell.Word {
	var values []shell.Word
	for _, f := range a.Flags {
		if f.HasValue && listed(flags, f.Name) {
			values = append(values, f.Value)
		}
	}
	return values
}

// Operand returns the text of the operand at index i, or "" if there is none.
func (a Args) Operand(i int) string {
	if i >= len(a.Operands) {
		return ""
	}
	return a.Operands[i].String()
}

// from returns the operands from index i on.
func (a Args) from(i int) []shell.Word { return a.Operands[min(i, len(a.Operands)):] }

func listed(flags, name string) bool {
	for flag := range strings.FieldsSeq(flags) {
		if strings.TrimRight(flag, "[=]") == name {
			return true
		}
	}
	return false
}
