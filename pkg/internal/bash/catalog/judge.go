package catalog

import (
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
	"github.com/pmode/pmode/pkg/internal/text"
)

// Judge says what the named program does with these arguments. Findings that
// concern the program as a whole point at word.
func Judge(name string, word shell.Word, args []shell.Word) Finding {
	call := Call{Name: name, Word: word, Args: args}
	p := Lookup(name)
	if p == nil {
		call.Name = short(name)
		return call.Finding(Unknown, word, "is not a program that is known to be read-only")
	}
	if len(args) == 1 && args[0].Is("--version") && !p.NoInfo {
		return Finding{}
	}
	return p.judge(call, inherited{})
}

// inherited is what a subcommand takes from the entries above it.
type inherited struct {
	global                           string
	network                          Verdict
	singleDash, noInfo, bareSwitches bool
}

func (in inherited) with(p *Program) inherited {
	if in.global == "" {
		in.global = p.Global
	} else if p.Global != "" {
		in.global += " " + p.Global
	}
	if p.Local || p.Network != ReadOnly {
		in.network = p.Network
	}
	in.singleDash, in.noInfo = in.singleDash || p.SingleDash, in.noInfo || p.NoInfo
	in.bareSwitches = in.bareSwitches || p.BareSwitches
	return in
}

// The lists of an entry's flags, in the order that [Program.getopt] gives them.
const (
	writesList = iota
	runsList
	unlessList
	onlineList
	valuesList // and one more for each further Value
)

func (p *Program) getopt(in inherited) shell.Getopt {
	lists := append(make([]string, 0, 6+len(p.Values)), p.Writes, p.Runs, p.Unless, p.Online)
	for _, v := range p.Values {
		lists = append(lists, v.Flags)
	}
	return shell.Getopt{
		Flags:      append(lists, p.Flags, in.global),
		InOrder:    p.InOrder || p.Subcommands != nil,
		Abbreviate: p.Abbreviate,
		SingleDash: in.singleDash,
	}
}

func (p *Program) judge(call Call, in inherited) Finding {
	in = in.with(p)
	if len(call.Args) == 1 && call.Args[0].IsLiteral() && (call.Args[0].Text == "--help" && !in.noInfo || shell.HasWord(p.Info, call.Args[0].Text)) {
		return Finding{}
	}
	if p.takesAnything() && p.Check == nil && p.MaxOperands == 0 {
		call.Args = nil // none of them can matter
	}
	var found Finding
	firstOperand := 0
	for arg := range p.getopt(in).Scan(call.Args) {
		if p.Subcommands != nil && (arg.Kind != shell.Flag || arg.List < 0 && named(p.Subcommands, "*") != nil) {
			return found.Or(p.check(call, found)).Or(p.judgeSubcommand(call, arg, in))
		}
		if arg.Kind == shell.Flag {
			if p.Check != nil || p.Unless != "" {
				call.Flags = append(call.Flags, arg)
			}
			found = found.Or(p.judgeFlag(call, arg))
			if arg.Surplus && in.bareSwitches && !isOneOf("true false", arg.Value) {
				found = found.Or(call.Finding(Unknown, arg.Word, "would take this flag's value for an operand"))
			}
			continue
		}
		if arg.Kind == shell.Unsure && !p.takesAnything() && (!p.noDigitFlags || !arg.Word.Numeric || arg.Word.Text != "") {
			found = found.Or(unsure(call, arg.Word))
		}
		if call.Operands == nil {
			firstOperand, call.Operands = arg.Index, make([]shell.Word, 0, len(call.Args)-arg.Index)
		}
		call.Operands = append(call.Operands, arg.Word)
	}
	if !p.isLifted(call.Flags) {
		found = found.Or(p.judgeUse(call, firstOperand))
	}
	found = found.Or(p.check(call, found))
	if in.network != ReadOnly {
		found = found.Or(call.Finding(in.network, call.Word, "reads from the network"))
	}
	return found
}

func (p *Program) check(call Call, found Finding) Finding {
	if p.Check == nil || found.Verdict >= Unknown {
		return Finding{}
	}
	return p.Check(call)
}

func (p *Program) takesAnything() bool {
	return p.AnyFlag && p.Writes == "" && p.Runs == "" && p.Values == nil && p.Unless == "" && p.Online == ""
}

// isLifted reports whether a flag of Unless was given, and none as in --dry-run=false.
func (p *Program) isLifted(flags []shell.Arg) bool {
	lifted := false
	for _, flag := range flags {
		if flag.List == unlessList && flag.HasValue && shell.HasWord(p.Unless, flag.Name) {
			return false
		}
		lifted = lifted || flag.List == unlessList
	}
	return lifted
}

func unsure(call Call, word shell.Word) Finding {
	return call.Finding(Unknown, word, "gets a word that is not known until run time and could be a flag; put ./ or -- before it")
}

func (p *Program) judgeSubcommand(call Call, arg shell.Arg, in inherited) Finding {
	if arg.Kind == shell.Flag || arg.Word.IsLiteral() {
		if sub := named(p.Subcommands, arg.Word.Text); sub != nil && arg.Kind == shell.Operand && !arg.AfterDashes && arg.Word.Text != "*" {
			return sub.judge(Call{Name: call.Name + " " + arg.Word.Text, Word: arg.Word, Args: call.Args[arg.Index+1:]}, in)
		} else if rest := named(p.Subcommands, "*"); rest != nil && sub == nil {
			if arg.AfterDashes {
				arg.Index--
			}
			return rest.judge(Call{Name: call.Name, Word: call.Word, Args: call.Args[arg.Index:]}, in)
		}
	}
	return call.Finding(Unknown, arg.Word, short(arg.Word.String())+" is not a subcommand that is known to be read-only")
}

func (p *Program) judgeFlag(call Call, flag shell.Arg) Finding {
	switch i := flag.List - valuesList; {
	case flag.List == writesList:
		return call.Finding(Mutating, flag.Word, flag.Name+" writes")
	case flag.List == runsList:
		return call.Finding(Unknown, flag.Word, flag.Name+" can run another program")
	case flag.List == onlineList:
		return call.Finding(ServiceRead, flag.Word, flag.Name+" reads from the network")
	case flag.List < 0 && (!p.AnyFlag || abbreviates(flag.Name, p.Writes) || abbreviates(flag.Name, p.Runs)):
		return call.Finding(Unknown, flag.Word, short(flag.Name)+" is not a flag that is known to be read-only")
	case 0 <= i && i < len(p.Values) && flag.HasValue && !isOneOf(p.Values[i].OneOf, flag.Value):
		return call.Finding(Unknown, flag.Value, flag.Name+" is not known to be read-only with this value")
	}
	return Finding{}
}

func abbreviates(name, flags string) bool {
	return strings.HasPrefix(name, "--") && strings.Contains(flags, name)
}

func isOneOf(list string, value shell.Word) bool {
	for allowed := range strings.FieldsSeq(list) {
		prefix, open := strings.CutSuffix(allowed, "*")
		if value.Is(allowed) || open && value.Root == shell.NoRoot && !value.Splits && strings.HasPrefix(value.Text, prefix) {
			return true
		}
	}
	return false
}

// judgeUse applies the rules that Unless lifts.
func (p *Program) judgeUse(call Call, firstOperand int) Finding {
	operands := call.Operands
	switch {
	case p.Mutates != "":
		return call.Finding(Mutating, call.Word, p.Mutates)
	case p.Executes != "":
		return call.Finding(Unknown, call.Word, p.Executes)
	case p.MaxOperands == 0 || len(operands) == 0:
		return Finding{}
	}
	if i := slices.IndexFunc(operands, func(w shell.Word) bool { return w.Many }); i >= 0 {
		return call.Finding(Unknown, operands[i], "gets a word that could become too many operands")
	}
	limit := max(p.MaxOperands, 0)
	switch last := call.Args[len(call.Args)-1]; {
	case len(operands) > limit && p.Extra != "":
		return call.Finding(Mutating, operands[limit], p.Extra)
	case len(operands) > limit:
		return call.Finding(Unknown, operands[limit], "is not known to be read-only with this operand")
	case p.Extra != "" && !strings.Contains(call.Name, " ") && len(call.Args)-firstOperand > limit:
		// BSD programs take every word after the first operand for another.
		return call.Finding(Unknown, last, "may take a flag after an operand for another operand; put the flags first")
	}
	return Finding{}
}

// short keeps an agent's word from swamping a reason.
func short(s string) string { return text.Cut(s, 60) }
