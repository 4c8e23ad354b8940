package rules

import (
	"regexp"
	"strings"
	"testing"

	"github.com/pmode/pmode/pkg/internal/bash/effect"
	"github.com/pmode/pmode/pkg/internal/bash/shell"
	"github.com/pmode/pmode/pkg/internal/call"
)

// What rules match is tested in package gate, from the call to the decision.

func TestReadingRules(t *testing.T) {
	tests := []struct{ raw, tool, pattern, fault string }{
		{"bash", "bash", "", ""},
		{" @Bash ( git push:* )\r", "bash", "git push:*", ""},
		{"mcp__db__*", "mcp__db__*", "", ""},
		{"read(a (copy).txt)", "read", "a (copy).txt", ""},
		{"", "", "", "tool name"},
		{"git push", "", "", "tool name"},
		{"(ls)", "", "", "tool name"},
		{"bash(ls", "bash", "", `")"`},
		{"bash(ls) x", "bash", "", `")"`},
		{"edit( )", "edit", "", "empty"},
		{"edit(" + strings.Repeat("a", maxLen+1) + ")", "edit", "", "longer than 4096"},
		{"bash(echo 'a)", "bash", "echo 'a", "not a shell command"},
		{"bash(# ls)", "bash", "# ls", "no command"},
	}
	for _, tt := range tests {
		r := Rule{Raw: tt.raw}
		if tool, pattern := r.Split(); tool != tt.tool || pattern != tt.pattern {
			t.Errorf("%.30q splits into %q and %q, want %q and %q", tt.raw, tool, pattern, tt.tool, tt.pattern)
		}
		if err := r.Check(); (err == nil) != (tt.fault == "") || err != nil && !strings.Contains(err.Error(), tt.fault) {
			t.Errorf("%.30q: Check() = %v, want a fault with %q", tt.raw, err, tt.fault)
		}
	}
}

func TestRulesThatWouldMissTheirTarget(t *testing.T) {
	for raw, ok := range map[string]bool{
		"bash(find * -exec rm {} *)": true, "bash(jq '{a, b}' *)": true,
		"read(*.{pem,key})": false, "bash(terraform {apply,destroy} *)": false, "shell(terraform apply *)": false,
	} {
		if err := (Rule{Raw: raw}).Check(); (err == nil) != ok {
			t.Errorf("%q: Check() = %v", raw, err)
		}
	}
}

func TestCheckGlob(t *testing.T) {
	for raw, ok := range map[string]bool{"~/.ssh/*": true, ".env": true, "a (1)": true, " ": false, "*.{pem,key}": false, "read(~/a)": false, strings.Repeat("a", maxLen+1): false} {
		if err := (Glob{Raw: raw}).Check(); (err == nil) != ok {
			t.Errorf("%.30q: Check() = %v", raw, err)
		}
	}
}

func FuzzMatch(f *testing.F) {
	f.Add("a*b*b", "ab")
	f.Add("*a*", "x\n/a")
	f.Add("ab*ba", "aba")
	f.Fuzz(func(t *testing.T, pattern, s string) {
		re, err := regexp.Compile(`(?s)\A` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + `\z`)
		if err != nil || strings.ToValidUTF8(s, "") != s {
			t.Skip()
		}
		if got := match(pattern, s); got != re.MatchString(s) {
			t.Errorf("match(%q, %q) = %v", pattern, s, got)
		}
	})
}

// FuzzRule holds every rule to two promises: what it would allow, it would also
// deny; and a malformed one allows nothing. The exception is a redirection, which
// an allow rule offers and a deny rule requires.
func FuzzRule(f *testing.F) {
	f.Add("bash(git push *)", "git -C x push")
	f.Add("Bash(npm run test:*)", "npm run test:unit")
	f.Add("bash(A=b make * > out | tee ~/x)", "A=b make a > out | tee ~/x")
	f.Add("Edit(./src/**/*.go)", "src/a.go")
	f.Add("read(~/.ssh/id_*)", "cat ~/.s[s]h/*")
	f.Add("WebFetch(domain:*.go.dev)", "https://pkg.go.dev/x")
	f.Add("bash(", "ls")
	f.Add("bash(make > out)", "make")
	f.Add("bash(* build)", "build")
	f.Fuzz(func(t *testing.T, raw, input string) {
		rules := []Rule{{Raw: raw}}
		for _, c := range []call.Call{
			{Kind: call.Shell, Command: input},
			{Kind: call.Edit, Paths: []string{input}},
			{Kind: call.Grep, Paths: []string{input}},
			{Kind: call.Fetch, Query: input},
		} {
			s := subject(c)
			hit := s.Forbidden(rules)
			_, allowed := s.Allowed(rules)
			if allowed && (hit.How == Missed && !strings.ContainsAny(raw, "<>") || rules[0].Check() != nil) {
				t.Errorf("%q allows %+v; as a deny rule it gives %+v, and Check %v", raw, c, hit, rules[0].Check())
			}
			s.Reached([]Glob{{Raw: raw}}, s.Files())
			for _, suggested := range s.Suggest(nil) {
				if err := (Rule{Raw: suggested}).Check(); err != nil || strings.Count(suggested, "*") > 1 {
					t.Errorf("suggested %q for %+v: %v", suggested, c, err)
				}
			}
		}
	})
}

// subject describes c with no program taken for read-only.
func subject(c call.Call) *Subject {
	c.Dir = "/home/dev/proj"
	s := &Subject{Place: Place{Root: c.Dir, Home: "/home/dev"}, Call: c}
	s.ReadOnly = func(c shell.Command) bool { return len(c.Words)+len(c.Assigns)+len(c.Redirects) == 0 }
	if c.Kind == call.Shell {
		s.Script, _ = shell.Parse(c.Command)
	}
	accesses, _ := effect.Of(c, s.Script, s.Home)
	for _, a := range accesses {
		s.Touch(a)
	}
	return s
}
