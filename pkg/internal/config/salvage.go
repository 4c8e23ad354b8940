package config

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tailscale/hujson"

	"github.com/pmode/pmode/pkg/internal/jsonfile"
	"github.com/pmode/pmode/pkg/internal/rules"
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
			found = r.config.Salvaged.add(list, literal.String(), r.source) || found
		}
	}
	return found
}

// add puts entry in the list with the folded name, if there is one. It drops a
// malformed rule, which may be a scrap of text and would block reads too.
func (s *Restrictions) add(list, entry, source string) bool {
	rule, glob := rules.Rule{Raw: entry, Source: source}, rules.Glob{Raw: entry, Source: source}
	switch {
	case entry == defaults:
		return false
	case list == "deny" && rule.Check() == nil:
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

// nearest returns the key that name is most likely a misspelling of, in any
// object, since a key is as easily misplaced as misspelled.
func nearest(keys []key, name string) (near key, found bool) {
	given, best := fold(name), 0
	for _, k := range keys {
		known := fold(k.name)
		edits := min((len(known)+2)/4, 3) // how many slips a key of this length may hold
		cost := edits + 1
		if len(given) <= len(known)+edits {
			cost = distance(given, known)
		}
		if cost > edits && (known != "deny" || !strings.HasPrefix(given, "den")) { // denied, denyList
			continue
		}
		if cost *= 2; parent(k.name) != parent(name) {
			cost++
		}
		if !found || cost < best {
			near, best, found = k, cost, true
		}
	}
	return near, found
}

func parent(name string) string { return name[:strings.LastIndexByte(name, '.')+1] }

// fold returns the last part of a dotted key, without case or word separators.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("_- ", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name[len(parent(name)):])
}

// distance counts the insertions, deletions, substitutions and swaps of
// neighbours that turn a into b.
func distance(a, b string) int {
	var before, above []int
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		before, above, row = above, row, slices.Clone(row)
		row[0] = i + 1
		for j := range len(b) {
			row[j+1] = min(row[j], above[j+1], above[j]) + 1
			if a[i] == b[j] {
				row[j+1] = above[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], before[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
