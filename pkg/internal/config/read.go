package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/pmode/pmode/pkg/internal/jsonfile"
	"github.com/pmode/pmode/pkg/internal/text"
)

const (
	invalidJSON = "is not valid JSON"
	defaults    = "$defaults"

	// Diagnostics are saved with each conversation.
	maxDiagnostics = 20 // for each source
	maxQuote       = 120
)

// reader merges one source into a Config.
type reader struct {
	config  *Config
	source  string
	trusted bool

	doc      *jsonfile.Doc
	keys     []key
	withheld []Loosening
	reported int
	broken   bool
}

func (r *reader) read(raw []byte) {
	doc, err := jsonfile.Parse(raw)
	if syntax, ok := errors.AsType[*jsonfile.SyntaxError](err); ok {
		r.report(Diagnostic{Line: syntax.Line, Column: syntax.Column, Message: invalidJSON, Detail: syntax.Detail, Breaks: true})
		r.salvage("", jsonfile.Decode(raw))
		return
	}
	r.doc, r.keys = doc, keys(r.config)
	r.object(key{restricts: true}, doc.Root())
}

// object reads the members of parent. A key that is repeated is read each time,
// so that a second "deny" adds to the first where JSON would replace it.
func (r *reader) object(parent key, v hujson.Value) {
	object, ok := v.Value.(*hujson.Object)
	if !ok {
		r.invalid(parent, v, cmp.Or(parent.name, "the top level")+" must be an object, in { }")
		return
	}
	seen := map[string]bool{}
	for _, m := range object.Members {
		name := m.Name.Value.(hujson.Literal).String()
		if parent.name != "" {
			name = parent.name + "." + name
		}
		i := slices.IndexFunc(r.keys, func(k key) bool { return name == k.name || name == k.alias && name != "" })
		if i < 0 {
			r.unknown(name, m)
			continue
		}
		k := r.keys[i]
		if seen[k.name] {
			r.reportAt(m.Name, Diagnostic{Message: k.name + " is given twice: lists add up, and of other values the last counts"})
		}
		seen[k.name] = true
		if m.Value.Value.Kind() != 'n' {
			k.read(r, k, m.Value)
		}
	}
}

// unknown reports a key that is not in the schema. If it looks like a restriction,
// or holds one, it is more likely a slip than a setting for another program.
func (r *reader) unknown(name string, m hujson.ObjectMember) {
	d := Diagnostic{Message: fmt.Sprintf("unknown key %q", text.Cut(name, maxQuote))}
	near, found := nearest(r.keys, name)
	if found {
		d.Message += ": did you mean " + near.name + "?"
	}
	holdsRestrictions := r.salvage(near.name, m.Value.Pack())
	d.Breaks = holdsRestrictions || near.restricts
	r.reportAt(m.Name, d)
}

// addFunc adds an entry to a list and says what is wrong with it, if anything.
type addFunc func(entry, source string) error

// list describes a list of strings, to which every source adds.
type list struct {
	add      addFunc
	loosens  bool // its entries need trust
	builtins bool // it has built-in entries, which stay only with "$defaults"
}

func (l list) read(r *reader, k key, v hujson.Value) {
	array, ok := v.Value.(*hujson.Array)
	if !ok {
		r.invalid(k, v, k.name+" must be a list of strings, in [ ]")
		return
	}
	keepBuiltins := false
	for _, e := range array.Elements {
		literal, _ := e.Value.(hujson.Literal)
		switch entry := strings.TrimSpace(literal.String()); {
		case literal.Kind() != '"':
			r.invalid(k, e, "an entry of "+k.name+" is not a string")
			keepBuiltins = true
		case strings.ContainsRune(entry, utf8.RuneError):
			r.invalid(k, e, "an entry of "+k.name+" is not UTF-8: save the file as UTF-8")
			keepBuiltins = true
		case entry == "":
			r.reportAt(e, Diagnostic{Message: "an entry of " + k.name + " is empty, and is ignored"})
			keepBuiltins = true
		case entry == defaults:
			keepBuiltins = true
		case l.loosens && !r.trusted:
			r.withhold(k, e, entry)
		default:
			if err := l.add(entry, r.source); err != nil {
				r.reportAt(e, Diagnostic{Message: "an entry of " + k.name + " is malformed", Detail: fmt.Sprintf("%q: %v", text.Cut(entry, maxQuote), err)})
			}
		}
	}
	if l.builtins {
		r.setBuiltins(k, v, keepBuiltins)
	}
}

// setBuiltins records whether the list at k keeps its built-in entries.
func (r *reader) setBuiltins(k key, v hujson.Value, keep bool) {
	i := slices.Index(r.config.Replaced, k.name)
	switch replaced := i >= 0; {
	case keep != replaced: // nothing changes
	case keep && !r.trusted && !k.restricts:
		r.withhold(k, v, "brings back the built-in entries")
	case keep:
		r.config.Replaced = slices.Delete(r.config.Replaced, i, i+1)
	case !r.trusted:
		r.withhold(k, v, "drops the built-in entries")
	default:
		r.config.Replaced = append(r.config.Replaced, k.name)
		if len(v.Value.(*hujson.Array).Elements) > 0 {
			r.reportAt(v, Diagnostic{Message: k.name + ` replaces the built-in entries: add "$defaults" to keep them`})
		}
	}
}

// invalid reports a value that cannot be used, and keeps the restrictions in it.
func (r *reader) invalid(k key, v hujson.Value, message string) {
	r.salvage(k.name, v.Pack())
	r.reportAt(v, Diagnostic{Message: message, Breaks: k.restricts})
}

func (r *reader) withhold(k key, v hujson.Value, value string) {
	line, _ := r.doc.Position(v.StartOffset)
	r.withheld = append(r.withheld, Loosening{Line: line, Key: k.name, Value: value})
}

func (r *reader) reportWithheld(why, remedy string) {
	var names []string
	for _, w := range r.withheld {
		if !slices.Contains(names, w.Key) {
			names = append(names, w.Key)
		}
	}
	r.config.Diagnostics = append(r.config.Diagnostics, Diagnostic{
		Source:  r.source,
		Message: fmt.Sprintf("%s, so the settings that could loosen the policy are ignored (%s): %s", why, strings.Join(names, ", "), remedy),
	})
}

func (r *reader) reportAt(v hujson.Value, d Diagnostic) {
	// However many came before, the first fault that breaks the source must be heard.
	if r.reported < maxDiagnostics || d.Breaks && !r.broken {
		d.Line, d.Column = r.doc.Position(v.StartOffset)
		r.report(d)
	}
}

func (r *reader) report(d Diagnostic) {
	d.Source, d.Detail = r.source, text.Cut(d.Detail, 3*maxQuote)
	r.config.Diagnostics = append(r.config.Diagnostics, d)
	r.reported++
	r.broken = r.broken || d.Breaks
}
