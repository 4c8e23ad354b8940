package config

import (
	"slices"

	"github.com/tailscale/hujson"

	"github.com/pmode/pmode/pkg/internal/policy/rules"
	"github.com/pmode/pmode/pkg/internal/store/jsonfile"
)

// salvage keeps the restrictions in content, which is not valid JSON, or is the
// wrongly typed or misplaced value of the key called name. Reads still pass under a
// broken configuration, and a rule against reading something must outlive a
// missing comma. It reports whether it found any.
func (r *reader) salvage(name string, content []byte) (found bool) {
	var tokens []string
	for _, token := range jsonfile.Tokens(content) {
		tokens = append(tokens, token)
	}
	list := fold(name)
	for i, token := range tokens {
		literal := hujson.Literal(token)
		switch {
		case token == "]" || token == "}":
			list = ""
		case literal.Kind() != '"' || !literal.IsValid():
		case i+1 < len(tokens) && (tokens[i+1] == ":" || tokens[i+1] == "["):
			list = fold(literal.String())
		default:
			found = r.salvageEntry(list, literal.String()) || found
		}
	}
	return found
}

// salvageEntry puts entry in the list with the folded name, if there is one. It drops a
// malformed rule, which may be a scrap of text and would block reads too.
func (r *reader) salvageEntry(list, entry string) bool {
	s, rule, glob := &r.config.Salvaged, r.rule(entry), rules.Glob(r.rule(entry))
	switch {
	case entry == defaults:
		return false
	case slices.Contains([]string{"deny", "denied", "block", "blocked", "disallow", "forbid"}, list) && rule.Check() == nil:
		s.Deny = append(s.Deny, rule)
	case list == "ask" && rule.Check() == nil:
		s.Ask = append(s.Ask, rule)
	case list == "deniedpaths" && glob.Check() == nil:
		s.DeniedPaths = append(s.DeniedPaths, glob)
	case list == "secretpaths" && glob.Check() == nil:
		s.SecretPaths = append(s.SecretPaths, glob)
	default:
		return false
	}
	return true
}
