package word_test

import (
	"strings"
	"testing"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
	"github.com/pmode/pmode/pkg/internal/bash/word"
)

func TestGetopt(t *testing.T) {
	flags := []word.List{"-a -# -k|--key= -i[=] -name= --color[=] --pair=="}
	for _, tt := range []struct {
		getopt    word.Getopt
		src, want string
	}{
		{word.Getopt{}, "-ak1 x -k -a -i y -iz", "-a -k=1 x -k=-a -i y -i=z"},
		{word.Getopt{}, "--key v --color x --color=y --pair 1 2 z", "--key=v --color x --color=y --pair=1 z"},
		{word.Getopt{}, "-20 -name n - -- -a", "-#=20 -name=n - -a"},
		{word.Getopt{}, "-z --ke v", "-z! --key! (v)"},
		{word.Getopt{}, `"$x" "a$x" "--key=$x" "-k$x" -k $x *`, "? a${_} --key=${_} -k ? -k=${_} ? ?"},
		{word.Getopt{Abbreviate: true}, "--ke v", "--key=v"},
		{word.Getopt{InOrder: true}, `-a x -z "$x"`, "-a x -z ${_}"},
		{word.Getopt{SingleDash: true}, "--name n -ak", "-name=n -ak!"},
	} {
		var got []string
		tt.getopt.Flags = flags
		script, err := shell.Parse("p " + tt.src)
		if err != nil {
			t.Fatal(err)
		}
		for arg := range tt.getopt.Scan(script.Commands[0].Args()) {
			switch {
			case arg.Kind == word.Operand && arg.Doubtful:
				got = append(got, "("+arg.Word.String()+")")
			case arg.Kind == word.Operand:
				got = append(got, arg.Word.String())
			case arg.Kind == word.Unsure:
				got = append(got, "?")
			case !arg.Listed:
				got = append(got, arg.Name+"!")
			case arg.HasValue:
				got = append(got, arg.Name+"="+arg.Value.String())
			default:
				got = append(got, arg.Name)
			}
		}
		if strings.Join(got, " ") != tt.want {
			t.Errorf("%s\n got %s\nwant %s", tt.src, strings.Join(got, " "), tt.want)
		}
	}
}

func TestList(t *testing.T) {
	const list word.List = "-a|--all -o|--output= --color[=] --arg== --format=%h = [[ install|i"
	for name, want := range map[string]word.List{
		"-a": "-a|--all", "--all": "-a|--all", "-o": "-o|--output", "--output": "-o|--output", "--color": "--color",
		"--arg":       "--arg",
		"--format=%h": "--format=%h", "=": "=", "[[": "[[", "i": "install|i",
		"": "", "-": "", "all": "", "--al": "", "--format": "", "--output=": "", "-a|--all": "", "= [[": "", "[": "",
	} {
		if got := list.Spellings(name); got != want || list.Has(name) != (want != "") {
			t.Errorf("%q is spelled %q, want %q", name, got, want)
		}
	}
}
