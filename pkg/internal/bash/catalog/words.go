package catalog

import (
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
)

// beforeOperands returns the call without the flags that follow an operand,
// which a BSD program takes for further operands.
func (c Call) beforeOperands() Call {
	if len(c.Operands) == 0 {
		return c
	}
	first := slices.Index(c.Args, c.Operands[0])
	if i := slices.IndexFunc(c.Flags, func(f shell.Arg) bool { return f.Index > first }); i >= 0 {
		c.Flags = c.Flags[:i]
	}
	return c
}

// noFlagValues is the Check of a program that may find a flag where
// [shell.Getopt] finds another flag's value.
func noFlagValues(c Call) Finding {
	for _, flag := range c.Flags {
		if flag.HasValue && flag.Value.Dash && !flag.Value.Is("-") {
			return c.Finding(Unknown, flag.Value, "may take this value for a flag")
		}
	}
	return Finding{}
}

// noFlagOperands is the Check of a program that may find a flag where
// [shell.Getopt] finds an operand, as after a -- that was another flag's value.
func noFlagOperands(c Call) Finding {
	for _, word := range c.Operands {
		if word.Dash && !word.Is("-") {
			return c.Finding(Unknown, word, "may take this operand for a flag")
		}
	}
	return Finding{}
}

// couldStartWith reports whether word, or one that it becomes, might start with
// prefix, which is not a path from the root.
func couldStartWith(word shell.Word, prefix string) bool {
	if word.Splits {
		return true
	}
	return word.Root == shell.NoRoot && (strings.HasPrefix(word.Text, prefix) || !word.IsLiteral() && strings.HasPrefix(prefix, word.Text))
}

// mayNameHost reports whether word might have a colon before its first slash.
func mayNameHost(word shell.Word) bool {
	first, _, hasSlash := strings.Cut(word.Text, "/")
	return word.Splits || word.Root == shell.NoRoot && (strings.Contains(first, ":") || word.Dynamic && !hasSlash)
}

// isNumber reports whether word is certainly a run of digits.
func isNumber(word shell.Word) bool {
	example, ok := word.Example()
	return ok && example != "" && strings.Trim(example, "0123456789") == ""
}
