package classify

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
	"github.com/pmode/pmode/pkg/internal/bash/word"
)

// check runs a property with a fixed seed, unless -rapid.seed gives another.
func check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// contexts are scripts that run the command put in place of §, and nothing that writes.
var contexts = []string{
	"ls; §", "§\nls", "ls && §", "ls || §", "ls | §", "§ | cat", "§ & wait", "( § )", "{ §; }", "{ §; } 2>&1", "time §",
	"if §; then ls; fi", "if ls; then ls; elif ls; then ls; else §; fi", "while §; do ls; done", "until ls; do §; done",
	"for i in 1 2; do §; done", "for i in $( § ); do ls; done", "case a in b) ls;; *) §;; esac", "case $( § ) in a) ;; esac",
	"echo $( § )", `echo "a$( § )"`, "cat <( § )", "ls > >( § )", "v=$( § )", "v=(a $( § ))", "LANG=$( § ) ls", "local v=$( § )",
	"echo ${v:-$( § )}", "echo ${v/a/$( § )}", "[[ -n $( § ) ]]", `cat <<< "$( § )"`, `cat < "a$( § )"`,
}

func TestAWriterAnywhereIsFound(t *testing.T) {
	check(t, func(t *rapid.T) {
		script := "§"
		for _, context := range rapid.SliceOfN(rapid.SampledFrom(contexts), 1, 4).Draw(t, "contexts") {
			script = strings.Replace(script, "§", "{ "+context+"\n}", 1)
		}
		outer := rapid.SampledFrom([]string{"", "eval ", "bash -c ", "env nice bash -c "}).Draw(t, "outer")
		with := func(command string) string {
			if outer == "" {
				return strings.Replace(script, "§", command, 1)
			}
			return outer + shell.Quote(strings.Replace(script, "§", command, 1))
		}
		if got := Source(with("ls"), Options{}); !got.ReadOnly {
			t.Fatalf("%s\nis %s: %s", with("ls"), got.Verdict, got.Reason)
		}
		writer := with(rapid.SampledFrom([]string{"rm a", "ls >a", "sort -o a b", "sed -i p a", "xargs rm"}).Draw(t, "writer"))
		if got := Source(writer, Options{}); got.Verdict != Mutating {
			t.Fatalf("%s\nis %s: %s", writer, got.Verdict, got.Reason)
		}
	})
}

func TestEquivalentSpellingsAgree(t *testing.T) {
	var commands [][]word.Word
	for _, c := range cases(t) {
		script, err := shell.Parse(c.Command)
		if err != nil || len(script.Commands) != 1 {
			continue
		}
		words := script.Commands[0].Words
		if len(words) > 1 && !slices.ContainsFunc(words, func(w word.Word) bool { return !w.IsLiteral() || w.Text == "" || strings.Contains(w.Text, "\n") }) {
			commands = append(commands, words)
		}
	}
	check(t, func(t *rapid.T) {
		var setup, plain, spelled []string
		for i, w := range rapid.SampledFrom(commands).Draw(t, "command") {
			cut, name := rapid.IntRange(0, len(w.Text)).Draw(t, "cut"), "v"+strings.Repeat("_", i)
			setup = append(setup, name+"="+shell.Quote(w.Text)+"; ")
			plain = append(plain, shell.Quote(w.Text))
			spelled = append(spelled, rapid.SampledFrom([]string{
				shell.Quote(w.Text[:cut]) + shell.Quote(w.Text[cut:]),
				shell.Quote(w.Text[:cut]) + "\\\n" + shell.Quote(w.Text[cut:]),
				`\` + strings.Join(strings.Split(w.Text, ""), `\`),
				`"${` + name + `}"`,
			}).Draw(t, "spelling"))
		}
		a := strings.Join(plain, " ")
		b := strings.Join(setup, "") + rapid.SampledFrom([]string{"", "command ", "env ", "timeout 5 "}).Draw(t, "wrapper") + strings.Join(spelled, " \t")
		if x, y := Source(a, Options{}), Source(b, Options{}); x.Verdict != y.Verdict {
			t.Fatalf("%s is %s, but\n%s is %s: %s", a, x.Verdict, b, y.Verdict, y.Reason)
		}
	})
}

func FuzzSource(f *testing.F) {
	for _, c := range cases(f) {
		f.Add(c.Command)
	}
	f.Fuzz(func(t *testing.T, src string) {
		got := Source(src, Options{})
		for _, p := range got.Parts {
			for _, span := range []word.Span{p.Span, p.Word} {
				if span.Start < 0 || span.Start > span.End || span.End > len(src) {
					t.Fatalf("%q: span %v is out of range", src, span)
				}
			}
			if !p.ReadOnly && (got.ReadOnly || p.Reason == "") {
				t.Fatalf("%q: part %+v disagrees with %+v", src, p, got)
			}
		}
		if got.ReadOnly && !strings.Contains(src, "<<") && !strings.Contains(src, "rm") && Source(src+"\n\nrm a", Options{}).ReadOnly {
			t.Fatalf("%q hides the line after it", src)
		}
	})
}
