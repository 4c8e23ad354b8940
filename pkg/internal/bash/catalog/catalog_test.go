package catalog_test

import (
	"iter"
	"strings"
	"testing"

	"github.com/pmode/pmode/pkg/internal/bash/catalog"
	"github.com/pmode/pmode/pkg/internal/bash/classify"
)

// entries yields every program and subcommand under its full name.
func entries() iter.Seq2[string, catalog.Program] {
	return func(yield func(string, catalog.Program) bool) {
		var walk func(string, []catalog.Program) bool
		walk = func(parent string, programs []catalog.Program) bool {
			for _, p := range programs {
				first, _, _ := strings.Cut(p.Name, " ")
				if !yield(parent+first, p) || !walk(parent+first+" ", p.Subcommands) {
					return false
				}
			}
			return true
		}
		for _, family := range catalog.Families() {
			if !walk("", family.Programs) {
				return
			}
		}
	}
}

func TestExamples(t *testing.T) {
	for name, p := range entries() {
		check := func(examples []string, want string, ok func(classify.Verdict) bool) {
			for _, example := range examples {
				got := classify.Source(example, classify.Options{})
				if !ok(got.Verdict) || strings.HasPrefix(got.Reason, "syntax error") {
					t.Errorf("%s: %s\n\tis %s (%s), want %s", name, example, got.Verdict, got.Reason, want)
				}
			}
		}
		check(p.Pass, "read-only", func(v classify.Verdict) bool { return v == classify.ReadOnly })
		check(p.Net, "network-read", func(v classify.Verdict) bool { return v == classify.NetworkRead })
		check(p.Fail, "mutating or unknown", func(v classify.Verdict) bool { return v == classify.Mutating || v == classify.Unknown })
	}
}

func TestNamesAreUnique(t *testing.T) {
	unique := func(parent string, programs []catalog.Program) {
		seen := make(map[string]bool)
		for _, p := range programs {
			for name := range strings.FieldsSeq(p.Name) {
				if seen[name] {
					t.Errorf("%s is listed twice", strings.TrimSpace(parent+" "+name))
				}
				seen[name] = true
			}
		}
	}
	var all []catalog.Program
	for _, family := range catalog.Families() {
		all = append(all, family.Programs...)
	}
	unique("", all)
	for name, p := range entries() {
		unique(name, p.Subcommands)
	}
}

func TestEntriesAreWellFormed(t *testing.T) {
	for name, p := range entries() {
		if p.AnyFlag && p.Subcommands != nil {
			t.Errorf("%s: with AnyFlag, a flag's value could pass for the subcommand", name)
		}
		if p.Extra != "" && p.MaxOperands == 0 {
			t.Errorf("%s: Extra needs MaxOperands", name)
		}
		lists := []string{p.Flags, p.Global, p.Writes, p.Runs, p.Unless, p.Online}
		for _, v := range p.Values {
			lists = append(lists, v.Flags)
		}
		for flag := range strings.SplitSeq(strings.Join(lists, " "), " ") {
			if bare := strings.TrimRight(flag, "[=]"); flag != "" && (!strings.HasPrefix(bare, "-") || strings.ContainsAny(bare, "=[\t\n")) {
				t.Errorf("%s: %q is not a flag; is a space missing?", name, flag)
			}
		}
	}
}
