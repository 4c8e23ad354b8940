package rules

import (
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/shell"
)

// Allowed reports whether allow rules cover the whole call, and returns the first
// that it needed.
func (s *Subject) Allowed(rules []Rule) (Rule, bool) {
	switch c := s.Call; {
	case len(rules) == 0, c.Kind == call.Unparsable, c.Kind == call.Shell && s.Script == nil:
		return Rule{}, false
	case c.Kind == call.Shell:
		used, gaps := s.cover(rules)
		return used, used.Raw != "" && len(gaps) == 0
	case c.Kind.Writes() || c.Kind.Reads():
		return s.allowedFiles(rules)
	case c.Kind == call.Fetch:
		return s.first(rules, func(pattern string) bool { return surelyFetches(pattern, c.Query) })
	default:
		return s.first(rules, func(pattern string) bool { return match(pattern, inputOf(c)) })
	}
}

// first returns the first rule for the call's tool that has no pattern, or one that fits.
func (s *Subject) first(rules []Rule, fits func(pattern string) bool) (Rule, bool) {
	for _, r := range rules {
		if tool, pattern, err := r.parse(); err == nil && isFor(tool, s.Call) && (pattern == "" || fits(pattern)) {
			return r, true
		}
	}
	return Rule{}, false
}

func (s *Subject) allowedFiles(rules []Rule) (used Rule, ok bool) {
	for _, f := range slices.Backward(s.Files()) {
		if used, ok = s.first(rules, func(pattern string) bool { return s.narrow(pattern).holds(f) }); !ok {
			break
		}
	}
	return used, ok
}

// permit is a command pattern and the allow rule that it is from.
type permit struct {
	commandPattern
	rule Rule
}

// cover returns the script's commands that are neither allowed nor read-only, and
// the first rule that it needed for the others.
func (s *Subject) cover(rules []Rule) (used Rule, gaps []shell.Command) {
	// A rule that is the very script, with no wildcard, leaves nothing to judge.
	source := strings.TrimSpace(s.Script.Source)
	for _, r := range rules {
		if tool, pattern, _ := r.parse(); pattern == source && source != "" && !strings.Contains(source, "*") && isFor(tool, s.Call) {
			return r, nil
		}
	}
	permits := s.permits(rules)
	var outer []grant // by depth, for the wrappers of the command in hand
	for _, c := range s.Script.Commands {
		depth := len(c.Via)
		var g grant
		if depth > 0 && depth <= len(outer) && outer[depth-1].extendsTo(c) {
			g.permit = outer[depth-1].permit
		} else if g.permit = s.permitFor(c, permits); g.permit == nil && !s.ReadOnly(withoutSettings(c)) {
			gaps = append(gaps, c)
		}
		if g.permit != nil && used.Raw == "" {
			used = g.rule
		}
		g.program, g.wraps = c.Name(), c.Wraps
		outer = append(outer[:min(depth, len(outer))], g)
	}
	if len(s.Script.Hazards) > 0 {
		gaps = append(gaps, shell.Command{Span: s.Script.Hazards[0].Span})
	}
	return used, gaps
}

// grant is what allowed a command, kept for the commands that it runs in turn.
type grant struct {
	*permit
	program string
	wraps   bool
}

// extendsTo reports whether the rule for a wrapper also allows the command inside.
// The rule "uv run *" does, since running things is uv's job; "env *" and "find *"
// do only for a program that they name.
func (g grant) extendsTo(c shell.Command) bool {
	return g.permit != nil && g.program == c.Via[len(c.Via)-1] &&
		(!g.wraps || len(c.Words) > 0 && c.Words[0].IsLiteral() && slices.Contains(g.words, c.Words[0].Text) && len(c.Assigns) == 0)
}

// permits returns the command patterns that apply to the script. Those of a rule
// with several commands apply only to a script of the same shape.
func (s *Subject) permits(rules []Rule) []permit {
	var permits []permit
	for _, r := range rules {
		tool, pattern, err := r.parse()
		if err != nil || !isFor(tool, s.Call) {
			continue
		}
		for _, spelling := range spellings(pattern) {
			if sp, err := parseScript(spelling); err == nil && (len(sp) == 1 || s.hasShape(sp)) {
				for _, cp := range sp {
					permits = append(permits, permit{cp, r})
				}
			}
		}
	}
	return permits
}

func (s *Subject) hasShape(sp scriptPattern) bool {
	for c, joint := range outermost(s.Script) {
		if len(sp) == 0 || sp[0].joint != joint || !sp[0].runs(c.Words) {
			return false
		}
		sp = sp[1:]
	}
	return len(sp) == 0
}

// permitFor returns the permit that covers c, with its environment and redirections.
func (s *Subject) permitFor(c shell.Command, permits []permit) *permit {
	if c.Function {
		return nil
	}
	for i, p := range permits {
		unset := func(want shell.Assign) bool {
			return !slices.ContainsFunc(c.Assigns, func(a shell.Assign) bool { return a.Name == want.Name && p.sets(a) })
		}
		if !p.runs(c.Words) || slices.ContainsFunc(p.assigns, unset) {
			continue
		}
		// What the rule does not spell must be harmless around any program.
		rest := withoutSettings(c)
		rest.Words, rest.Wraps, rest.Own = []shell.Word{shell.Literal("true")}, false, nil
		rest.Assigns = slices.DeleteFunc(slices.Clone(rest.Assigns), p.sets)
		rest.Redirects = slices.DeleteFunc(slices.Clone(rest.Redirects), p.opens)
		if s.ReadOnly(rest) {
			return &permits[i]
		}
	}
	return nil
}

// runs reports whether words surely are the pattern's command.
func (cp commandPattern) runs(words []shell.Word) bool {
	if len(cp.words) == 0 || len(words) == 0 {
		return len(cp.words) == len(words)
	}
	if words[0].Pattern != "" || cp.words[0] != "*" && !match(cp.words[0], words[0].String()) {
		return false
	}
	words = slices.Clone(words)
	for i, word := range words {
		if slices.ContainsFunc(cp.words, func(want string) bool { return escapes(want, word.String()) }) {
			return false
		}
		// The pattern writes ~ and globs as String does.
		if !word.Dynamic && (!word.Glob || slices.Contains(cp.words, word.String())) {
			words[i] = shell.Literal(word.String())
		}
	}
	// "go test*" takes further arguments, while "rm build/*" takes no other files.
	pattern := cp.words
	if last := pattern[len(pattern)-1]; strings.HasSuffix(last, "*") && (len(pattern) == 1 || !strings.Contains(last, "/")) {
		pattern = append(slices.Clip(pattern), "*")
	}
	return shell.Match(pattern, words)
}

// withoutSettings drops the variables that choose how a build or a test behaves,
// but not which code it runs.
func withoutSettings(c shell.Command) shell.Command {
	const settings = " CI DEBUG VERBOSE CGO_ENABLED GOOS GOARCH GOMAXPROCS GOWORK GO111MODULE GOEXPERIMENT NODE_ENV RAILS_ENV MIX_ENV" +
		" RUST_LOG RUST_BACKTRACE RUST_TEST_THREADS CARGO_TERM_COLOR PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONHASHSEED "
	if len(c.Assigns) > 0 {
		c.Assigns = slices.DeleteFunc(slices.Clone(c.Assigns), func(a shell.Assign) bool {
			return among(settings, a.Name) && a.Value.IsLiteral() && !strings.ContainsAny(a.Value.Text, "/.")
		})
	}
	return c
}
