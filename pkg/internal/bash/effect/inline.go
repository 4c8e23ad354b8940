package effect

import (
	"regexp"
	"strings"
	"sync"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
)

// inlinePatterns recognise the plain ways in which Python, JavaScript, Ruby and
// Perl change a file or start a shell. They are compiled only if such code turns up.
var inlinePatterns = sync.OnceValue(func() (p struct{ home, assign, use *regexp.Regexp }) {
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
	return p
})

// inline follows the code that an interpreter is given in its arguments or as a
// here-document. Code can do anything; this finds what it does to a literal path.
func (t *tracer) inline(code []shell.Word) {
	for _, w := range append(code, t.input()...) {
		src := strings.ReplaceAll(w.String(), "$HOME", t.home)
		if !mayChange(src) {
			continue
		}
		src = inlinePatterns().home.ReplaceAllString(src, `'~/${1}'`)
		variables := make(map[string]string)
		for _, m := range inlinePatterns().assign.FindAllStringSubmatch(src, -1) {
			variables[m[1]] = m[2]
		}
		for _, m := range inlinePatterns().use.FindAllStringSubmatch(src, -1) {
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
	file := withHome(shell.Literal(arg))
	switch function {
	case "rmtree", "rm_rf", "rmSync":
		t.touch(Access{Op: Delete, Tree: true}, file)
	case "remove", "unlink", "unlinkSync":
		t.touch(Access{Op: Delete}, file)
	case "open", "write_text", "write_bytes", "File.write", "writeFile", "writeFileSync", "appendFile", "appendFileSync":
		t.touch(Access{Op: Write}, file)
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
		t.accesses = append(t.accesses, inner.accesses...)
	}
}

// input returns the here-documents of the current command.
func (t *tracer) input() []shell.Word {
	var texts []shell.Word
	for _, r := range t.cmd.Redirects {
		if r.Op == shell.Here && t.spend(len(r.Target.String())) {
			texts = append(texts, r.Target)
		}
	}
	return texts
}
