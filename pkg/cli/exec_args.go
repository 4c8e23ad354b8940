package cli

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
)

// execLine is the command line of exec, taken apart.
type execLine struct {
	flags   []string // pmode's own
	argv    []string // what to run
	command string   // what the gate judges
	inline  bool     // there is a -c
	operand string   // the first word after the options
}

// ownFlag returns how many of args make up one of pmode's own flags, or 0.
func ownFlag(args []string) int {
	name, _, hasValue := strings.Cut(args[0], "=")
	switch name {
	case "-C", "--directory", "--session", "--conversation":
		if !hasValue && len(args) > 1 {
			return 2
		}
		return 1
	case "--no-ask", "--json", "--help", "-h":
		return 1
	}
	return 0
}

// asExec reads a command line that is meant for a shell, as make's are, as one for exec.
func asExec(args []string) []string {
	rest := args
	for len(rest) > 0 && ownFlag(rest) > 0 {
		rest = rest[ownFlag(rest):]
	}
	line, _ := parseExec(rest)
	switch {
	case line.inline:
		return append([]string{"exec"}, args...)
	case !namesScript(line.operand):
		return args
	}
	flags := slices.Clone(args[:len(args)-len(rest)])
	if os.Getenv(admittedVar) != "" {
		flags = append(flags, "--no-ask")
	}
	return slices.Concat([]string{"exec"}, flags, []string{"--", "bash"}, rest)
}

// namesScript tells a script's path from a mistyped command. Only make gets the benefit
// of the doubt, since `pmode plan.md` in a terminal is not meant to run that file.
func namesScript(word string) bool {
	return strings.Contains(word, "/") || strings.Contains(word, ".") && os.Getenv("MAKELEVEL") != ""
}

func isBashOption(arg string) bool {
	return len(arg) > 1 && (arg[0] == '-' || arg[0] == '+') && arg != "--"
}

func parseExec(args []string) (execLine, error) {
	var line execLine
	var options []string
	plain := true
	for len(args) > 0 && isBashOption(args[0]) {
		n := ownFlag(args)
		if n > 0 {
			line.flags = append(line.flags, args[:n]...)
		} else {
			n = 1
			if !strings.HasPrefix(args[0], "--") {
				line.inline = line.inline || strings.Contains(args[0], "c")
				n = min(len(args), n+strings.Count(strings.ToLower(args[0]), "o"))
			}
			plain = plain && plainOption(args[0], args[1:n])
			options = append(options, args[:n]...)
		}
		args = args[n:]
	}
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) > 0 {
		line.operand = args[0]
	}
	switch {
	case !line.inline && len(options) > 0:
		return line, errors.New("bash's options need -c COMMAND")
	case !line.inline:
		line.argv, line.command = args, shell.Join(args)
	case len(args) == 0 || strings.TrimSpace(args[0]) == "":
		return line, errors.New("the command is empty: give one after -c, as in `pmode exec -c 'ls -l'`")
	default:
		line.argv, line.command = slices.Concat([]string{"bash"}, options, []string{"--"}, args), args[0]
		if !plain {
			line.command = shell.Join(line.argv)
		}
	}
	return line, nil
}

// plainOption reports whether a bash option leaves the meaning of a script alone.
// With any other, such as -k or --rcfile, the gate sees the whole bash command.
func plainOption(option string, values []string) bool {
	harmless := []string{"errexit", "nounset", "pipefail", "xtrace", "verbose", "noclobber", "errtrace", "inherit_errexit"}
	for _, v := range values {
		if !slices.Contains(harmless, v) {
			return false
		}
	}
	return option == "--noprofile" || option == "--norc" || strings.Trim(option[1:], "ceuxvCEoO") == ""
}
