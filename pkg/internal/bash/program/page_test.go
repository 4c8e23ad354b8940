package program

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pmode/pmode/pkg/internal/bash/word"
)

var update = flag.Bool("update", false, "rewrite docs/programs.md")

func TestPages(t *testing.T) {
	const file = "../../../../docs/programs.md"
	want := programsPage()
	if *update {
		if err := os.WriteFile(file, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(file); err != nil || string(got) != want {
		t.Errorf("docs/programs.md does not match the table; run go generate ./pkg/internal/bash/program")
	}
}

func programsPage() string {
	var page strings.Builder
	page.WriteString(`# Known programs

<!-- Generated from pkg/internal/bash/program by "go generate". Do not edit. -->

A program or subcommand that is not on this page is ` + "`unknown`" + `, and so is a flag that its entry does not list.
` + "`pmode check-bash COMMAND`" + ` gives the answer for one command; [Read-only bash](read-only-bash.md) explains the verdicts.
`)
	for _, family := range Families() {
		fmt.Fprintf(&page, "\n## %s\n\n| Command | Verdict | Flags that write or run programs |\n|---|---|---|\n", family.Title)
		writeRows(&page, "", family.Programs, ReadOnly)
	}
	return page.String()
}

func writeRows(page *strings.Builder, parent string, programs []Program, above Verdict) {
	for _, p := range slices.SortedFunc(slices.Values(programs), func(a, b Program) int { return cmp.Compare(a.Name, b.Name) }) {
		if p.Opaque {
			continue
		}
		network, names := above, slices.Collect(p.Name.All())
		if p.Local || p.Network != ReadOnly {
			network = p.Network
		}
		if p.Subcommands == nil || p.Writes+p.Out+p.Runs != "" || p.Mutates+p.Executes != "" {
			command := code(append([]string{parent + names[0]}, names[1:]...))
			fmt.Fprintf(page, "| %s | %s | %s |\n", command, describe(p, network), code(flagNames(p.Writes+" "+p.Out+" "+p.Runs)))
		}
		writeRows(page, parent+names[0]+" ", p.Subcommands, network)
	}
}

func describe(p Program, network Verdict) string {
	verdict := map[Verdict]string{ReadOnly: "read-only", ServiceRead: "network read of a service", AddressRead: "network read of an address"}[network]
	if reason := p.Mutates + p.Executes; reason != "" && p.Unless != "" {
		return fmt.Sprintf("%s with %s; otherwise %s", verdict, code(flagNames(p.Unless)), reason)
	} else if reason != "" {
		return reason
	}
	switch {
	case p.Check != nil || p.Values != nil:
		return verdict + ", depending on its arguments"
	case p.MaxOperands != 0:
		return fmt.Sprintf("%s, operands limited to %d", verdict, max(p.MaxOperands, 0))
	case p.takesAnything():
		return verdict + ", with any flag"
	}
	return verdict
}

func flagNames(list word.List) []string { return slices.Collect(list.All()) }

func code(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return "`" + strings.Join(words, "`, `") + "`"
}
