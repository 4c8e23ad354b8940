package effect

import (
	"regexp"
	"strings"
	"sync"

	"github.com/pmode/pmode/pkg/internal/bash/program"
	"github.com/pmode/pmode/pkg/internal/bash/shell"
	"github.com/pmode/pmode/pkg/internal/bash/word"
)

// inlinePatterns recognise the plain ways in which Python, JavaScript, Ruby and
// Perl change a file or start a shell. They are compiled only if such code turns up.
var inlinePatterns = sync.OnceValue(func() (p struct{ home, assign, use, literal *regexp.Regexp }) {
	const (
		wrappers = `(?:[\w.]*(?:Path|expanduser|expand_path|resolve|join)\()*`
		quoted   = `(?:'[^'\n]*'|"[^"\n]*")`
		operand  = wrappers + `(` + quoted + `|\w+)`
	)
	p.home = regexp.MustCompile(`(?:(?:pathlib\.)?Path\.home\(\)|(?:os|require\(.os.\))\.homedir\(\)|process\.env\.HOME|os\.environ\[.HOME.\])` +
		`(?:\s*[/+,]\s*['"]([^'"\n]*)['"])?`)
	p.assign = regexp.MustCompile(`(\w+)\s*=\s*` + wrappers + `(` + quoted + `)`)
	p.use = regexp.MustCompile(`\b(rmtree|rm_rf|rmSync|remove|unlink|unlinkSync|(?:write|append)File(?:Sync)?|File\.write|system|execSync|subprocess\.\w+)\(\s*` + operand +
		`|\b(open)\(\s*` + operand + `\)*\s*,\s*(?:mode\s*=\s*)?['"](?:[wax]|r\+)` +
		`|` + operand + `\)*(?:\.expanduser\(\))?\.(write_text|write_bytes|unlink)\(`)
	p.literal = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?m:^\s*(?:#|//)[^\n]*)`)
	return p
})

// inline follows the code that an interpreter is given in its arguments or as its
// input. Code can do anything; this finds what it does to a literal path.
func (t *tracer) inline(code []word.Word) {
	for _, w := range code {
		src := strings.ReplaceAll(w.String(), "$HOME", t.home)
		if !t.spend(len(src)) || !mayChange(src) {
			continue
		}
		src = inlinePatterns().home.ReplaceAllString(src, `'~/${1}'`)
		variables := make(map[string]string)
		for _, m := range inlinePatterns().assign.FindAllStringSubmatch(src, -1) {
			variables[m[1]] = m[2]
		}
		literals := inlinePatterns().literal.FindAllStringIndex(src, -1)
		for _, at := range inlinePatterns().use.FindAllStringIndex(src, -1) {
			for len(literals) > 0 && literals[0][1] <= at[0] {
				literals = literals[1:]
			}
			if len(literals) > 0 && literals[0][0] < at[0] {
				continue // it is only text within a string or a comment
			}
			m := inlinePatterns().use.FindStringSubmatch(src[at[0]:at[1]])
			function, operand := m[1]+m[3]+m[6], m[2]+m[4]+m[5]
			if value, ok := variables[operand]; ok {
				operand = value
			}
			if operand[0] == '"' || operand[0] == '\'' {
				t.call(function, operand[1:len(operand)-1])
			}
		}
	}
}

func mayChange(src string) bool {
	for hint := range strings.FieldsSeq("rm remove unlink write append system exec subprocess open") {
		if strings.Contains(src, hint) {
			return true
		}
	}
	return false
}

// call records what a function of inline code does to its first argument.
func (t *tracer) call(function, arg string) {
	file := word.Literal(arg).WithHome()
	switch function {
	case "rmtree", "rm_rf", "rmSync":
		t.touch(program.Touch{Op: program.Delete, Word: file, Tree: true})
	case "remove", "unlink", "unlinkSync":
		t.touch(program.Touch{Op: program.Delete, Word: file})
	case "open", "write_text", "write_bytes", "File.write", "writeFile", "writeFileSync", "appendFile", "appendFileSync":
		t.touch(program.Touch{Op: program.Write, Word: file})
	default:
		t.nested(arg)
	}
}

// nested follows a script that the current command hands to a shell.
func (t *tracer) nested(src string) {
	const parseCost = 4 << 10
	if !t.spend(parseCost + len(src)) {
		return
	}
	if script, err := shell.Parse(src); err == nil {
		inner := tracer{home: t.home, start: t.start, budget: t.budget}
		if len(t.dirs) > 0 {
			inner.start = t.dirs[0].path
		}
		inner.trace(script)
		for _, a := range inner.accesses {
			a.Command = t.index
			t.accesses = append(t.accesses, a)
		}
	}
}
