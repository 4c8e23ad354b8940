package rules

import (
	"slices"

	"github.com/pmode/pmode/pkg/internal/call"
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
