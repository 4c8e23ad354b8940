package program

import (
	"os/exec"
	"strings"
	"testing"
)

var (
	harmlessSed = []string{
		"", "p", "1~2!{p;d}", `\,a,I,+3 p`, "0,/a/ s|a|w x|2gp", `s/\/w/e/`, "s/[/]/w/", "s/[]/]w/e/",
		"s/[[:alpha:]/]/w/", "y/ew/we/",
		":a;N;$!ba;s/\\n/ /g", "a w x; e", "a\\\nw x", "i\\\na\\\nw x", "# w x", "r a;w x", "$q5", "s/a/\\\nw x/",
		"w /dev/stdout",
	}
	harmfulSed = []string{
		"w x", "W x", "e", "p;w x", "{w x\n}", "1!w x", "s/a/b/e", "s/a/b/ g w x", "s/a/b/;w x", `s/a\\/b/w x/`,
		"s/[/]/b/w x", `s/[\]/b/w x]/c/`,
		"y/[/]/;w x", ":a;w x", "b a w x", ":a;s/a/\\\nw x/", ":a;a b\\\nw x", "a b\nw x", "a b\\\\\nw x", "# a\\\nw x",
		"r a\nw x",
		"w /dev/stdout;p", "s1a1b1", "s/a/b", "v",
	}
	harmlessAwk = []string{
		"", "1", `$1 > 2 { print ($1 > 2), $1 >= 2 }`, `{ print "a > b | system" } # > x`, `/a|b>"/ { print }`,
		"{ print a\nif (a > b) c++ }",
		`{ x = a[1] / 2; y = (a) / 2; z = 1. / 2 }`, `{ print /a|b/ }`, `$0 ~ /[[:space:]\/]|a/`,
		`{ while ((getline l < "a") > 0) n++ }`,
		`{ printf("%d", 1) >> "/dev/stderr" }`, "{ getline; if (a < b) print }",
	}
	harmfulAwk = []string{
		`{ print > "x" }`, `{ printf("a") >> x }`, "{ print a,\nb > x }", "{ print a \\\n> x }",
		"{ print a, # c\n\nb > x }", "{ print (a\n) > x }",
		`{ print > "/dev/stderr" x }`, `{ print |& "x" }`, `{ "x" | getline }`, `{ system ("x") }`, `{ 1system("x") }`,
		`@load "x"`, `{ f = "system"; @f("x") }`,
		`{ a = b / 2; system("x"); c = d / 2 }`, `{ a++ / 2; system("x"); c = d / 2 }`,
		`{ if (a) /"/; system("x") } #"`, `{ a = length / 2; system("x"); c = d / 2 }`,
		`/[/"]/ { system("x") } #"`, `{ print "\\" > "x" } #"`, `{ getline < "/inet/tcp/0/a/80" }`, `{ getline < x }`,
		`BEGIN { ARGV[1] = x }`,
	}
)

func TestScanners(t *testing.T) {
	for _, tt := range []struct {
		scan     func(string) *objection
		programs []string
		harmless bool
	}{{scanSed, harmlessSed, true}, {scanSed, harmfulSed, false}, {scanAwk, harmlessAwk, true}, {scanAwk, harmfulAwk, false}} {
		for _, program := range tt.programs {
			if o := tt.scan(program); (o == nil) != tt.harmless {
				t.Errorf("%q: got objection %v", program, o)
			}
		}
	}
}

// Where GNU sed is installed it is the judge: with --sandbox it refuses e, r
// and w commands as it parses them, and it is given no input to work on.
func FuzzSed(f *testing.F) {
	for _, program := range append(harmlessSed, harmfulSed...) {
		f.Add(program)
	}
	f.Fuzz(func(t *testing.T, program string) {
		if scanSed(program) != nil {
			return
		}
		if scanSed(program+"\n\nw x") == nil {
			t.Fatalf("%q hides the line after it", program)
		}
		if !strings.ContainsAny(program, "ewW") || strings.ContainsAny(program, "rR") || strings.Contains(program, "/dev/") {
			return
		}
		out, _ := exec.Command("sed", "--sandbox", "-n", "-e", program, "/dev/null").CombinedOutput()
		if strings.Contains(string(out), "disabled in sandbox mode") {
			t.Fatalf("%q passes, but: %s", program, out)
		}
	})
}

func FuzzAwk(f *testing.F) {
	for _, program := range append(harmlessAwk, harmfulAwk...) {
		f.Add(program)
	}
	f.Fuzz(func(t *testing.T, program string) {
		if scanAwk(program) != nil {
			return
		}
		for _, writer := range []string{`{ system("x") }`, `{ print > "x" }`, `{ print | "x" }`} {
			if scanAwk(program+"\n;"+writer) == nil {
				t.Fatalf("%q hides a %s after it", program, writer)
			}
		}
	})
}
