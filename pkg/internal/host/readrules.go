package host

import (
	"strings"

	"github.com/pmode/pmode/pkg/internal/policy/rules"
)

// Warden is a host with rules of its own against reading files. It cannot see what a
// command opens inside `pmode try`, so pmode hides those files there.
type Warden interface {
	Host
	// ReadRules returns the deny and ask rules for reading that the host has when it starts
	// in dir, in pmode's syntax. Where that differs from the host's, they name more.
	ReadRules(env Env, dir string) ([]rules.Rule, error)
}

// Widen turns the wildcards that pmode lacks (?, [a-z] and {a,b}) into *.
func Widen(pattern string) string {
	var b strings.Builder
	for pattern = strings.ReplaceAll(pattern, "${HOME}", "~"); pattern != ""; pattern = pattern[1:] {
		c := pattern[0]
		if kind := strings.IndexByte("[{", c); kind >= 0 {
			if end := strings.IndexByte(pattern, "]}"[kind]); end > 0 {
				c, pattern = '*', pattern[end:]
			}
		} else if c == '?' {
			c = '*'
		} else if c == '\\' && len(pattern) > 1 {
			pattern = pattern[1:]
			c = pattern[0]
		}
		b.WriteByte(c)
	}
	return b.String()
}
