package catalog

import (
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
)

// irregulars have a language of their own, so each needs code.
var irregulars = []Program{
	{
		Name: "sed gsed",
		Flags: "-E -n -r -s -u -z -e= --debug --expression= --null-data --posix --quiet --regexp-extended --sandbox --separate " +
			"--silent --unbuffered",
		Writes: "-i[=] -I[=] --in-place[=]", Runs: "-f= --file=", Abbreviate: true, noDigitFlags: true, Check: checkSed,
		Pass: []string{
			"sed -n '1,50p;$=' a", "sed -E 's#[^/]*/(w)#\\1#gI' a", "sed -e :a -e '$!N;s/\\n/ /;ta' a", "sed '/a/,+2{/b/!d}' a",
			`n=9; sed -n "$((n-5)),$((n+5))p" a`, `for f in src/*.go; do sed -n 1,5p "$f"; done`, "sed -n '/a/w /dev/stdout' a", "sed '1i w out' a",
		},
		Fail: []string{"sed -ni p a", "sed --in p a", "sed 's/a/b/w out' a", "sed '1e ls' a", "sed 'w out' -e p", `sed -n "${n}p" a`, `sed p "$f"`},
	},
	{
		Name:  "awk gawk mawk nawk",
		Flags: "-F= -v= --assign= --field-separator=", Runs: "-f= -E= -i= -l= --exec= --file= --include= --load=", InOrder: true, Check: checkAwk,
		Pass: []string{
			`awk -F: '$3 > 9 || /a|b/ { print $1, ($2 > 1) }' "$f"`, `awk -v n="$n" '{ s += $1 } END { printf "%d\n", s / NR }' *`,
			`awk '{ sub(/[^/]*$/, ""); print > "/dev/stderr" }' a`,
		},
		Fail: []string{`awk '{ print > "out" }' a`, `awk '{ print | "sh" }' a`, `awk 'BEGIN { system("ls") }'`, "awk -i inplace 1 a", `awk "{ print $x }" a`},
	},
	{
		Name: "find gfind", AnyFlag: true, Check: checkFind,
		Pass: []string{
			`find . -name "$x" -not -path '*/.git/*' -printf '%p\n'`, "find . -name -delete", `find "$HOME" -maxdepth 1 -newermt 2020-01-01`,
			"find src -exec sort {} +", `find . -exec grep -l "$x" {} \;`, `find . -exec sh -c 'wc -l "$1"' sh {} \;`,
		},
		Fail: []string{
			"find . -delete", "find . -fprintf out %p", `find "$dir" -name a`, "find * -type f", "find . -name $x", `find . -execdir sort {} \;`,
			`find . -exec echo "$x" -delete -exec echo \;`, `find . -exec sh -c 'cat {}' \;`, `find . -exec ls \; -delete`,
		},
	},
	{
		Name: "fd fdfind",
		Flags: "-0 -1 -a -F -g -H -i -I -l -L -p -q -s -u -x -X -c= -d= -e= -E= -j= -o= -S= -t= --absolute-path --case-sensitive --exec --exec-batch " +
			"--fixed-strings --follow --full-path --glob --hidden --ignore-case --list-details --no-ignore --no-ignore-parent --no-ignore-vcs " +
			"--no-require-git --one-file-system --print0 --prune --quiet --regex --show-errors --unrestricted --and= --base-directory= " +
			"--changed-before= --changed-within= --color= --exact-depth= --exclude= --extension= --format= --ignore-file= --max-depth= " +
			"--max-results= --min-depth= --newer= --older= --owner= --size= --threads= --type=",
		Info: "-h -V", Check: checkFd,
		Pass: []string{"fd -HI -e go . src", "fd -e go -x wc -l", "fd -X sort"},
		Fail: []string{"fd -x rm", "fd -Hx rm", "fd --exec=rm", "fd -X uniq", "fd -x sort {/}", `fd -x ls \; -x rm`, "fd -x"},
	},
}

func checkFind(c Call) Finding {
	const harmless = "-H -L -P -E -X -O1 -O2 -O3 -a -and -d -daystart -depth -empty -executable -false -follow -ignore_readdir_race -ls -mount " +
		"-nogroup -noleaf -not -nouser -nowarn -o -or -print -print0 -prune -quit -readable -s -true -warn -writable -x -xattr -xdev"
	values := 0
	for _, word := range c.Args {
		switch {
		case values > 0 && !word.Many:
			values--
		case !word.IsLiteral():
			// No primary has a dot or a slash in it.
			suffix := word.Pattern[strings.LastIndexAny(word.Pattern, "*?]")+1:]
			if word.Splits && (word.Dash || values > 0) || word.Dash && !strings.ContainsAny(suffix, "./") {
				return c.Finding(Unknown, word, "gets a word that is not known until run time and could be an action such as -delete")
			}
			values = max(values-1, 0)
		case word.Text == "-delete":
			return c.Finding(Mutating, word, "-delete deletes files")
		case shell.HasWord("-fls -fprint -fprint0 -fprintf", word.Text):
			return c.Finding(Mutating, word, word.Text+" writes a file")
		case word.Dash:
			if values = shell.FindValues(word.Text); values == 0 && !shell.HasWord(harmless, word.Text) {
				return c.Finding(Unknown, word, short(word.Text)+" is not known to be read-only")
			}
		}
	}
	return Finding{}
}

// checkFd refuses the spellings of --exec whose command package shell does not find.
func checkFd(c Call) Finding {
	for _, flag := range c.Flags {
		if shell.HasWord("-x -X --exec --exec-batch", flag.Name) && !flag.Word.Is(flag.Name) {
			return c.Finding(Unknown, flag.Word, flag.Name+" runs a command; give the flag a word of its own")
		}
	}
	return Finding{}
}

// An objection is a scanner's reason not to pass a sed or awk program.
type objection struct {
	verdict Verdict
	reason  string
}

func notUnderstood() *objection { return &objection{Unknown, "has a program that is not understood"} }

// isStream leaves out /dev/fd/N, which sed and awk would really open: if the
// shell closed that descriptor, it is one of their input files.
func isStream(file string) bool { return shell.HasWord("/dev/null /dev/stdout /dev/stderr", file) }

// scanProgram judges the program that words hold, a line each.
func scanProgram(c Call, words []shell.Word, scan func(string) *objection) Finding {
	if len(words) == 0 {
		return Finding{}
	}
	lines := make([]string, len(words))
	for i, word := range words {
		var known bool
		if lines[i], known = word.Example(); !known || word.Many {
			return c.Finding(Unknown, word, "has a program that is not known until run time")
		}
	}
	o := scan(strings.Join(lines, "\n"))
	if o == nil {
		return Finding{}
	}
	whole := shell.Word{Span: shell.Span{Start: words[0].Span.Start, End: max(words[0].Span.End, words[len(words)-1].Span.End)}}
	return c.Finding(o.verdict, whole, o.reason)
}

// A cursor is the text that a scanner has yet to read.
type cursor struct{ rest string }

// next consumes one byte, or returns 0 at the end.
func (c *cursor) next() byte {
	if c.rest == "" {
		return 0
	}
	b := c.rest[0]
	c.rest = c.rest[1:]
	return b
}

// take consumes prefix if it comes next.
func (c *cursor) take(prefix string) bool {
	var ok bool
	c.rest, ok = strings.CutPrefix(c.rest, prefix)
	return ok
}

// skip consumes and returns a run of the bytes in set.
func (c *cursor) skip(set string) string {
	n := 0
	for n < len(c.rest) && strings.IndexByte(set, c.rest[n]) >= 0 {
		n++
	}
	run := c.rest[:n]
	c.rest = c.rest[n:]
	return run
}

// line consumes and returns the text before the next line feed.
func (c *cursor) line() string {
	line, _, _ := strings.Cut(c.rest, "\n")
	c.rest = c.rest[len(line):]
	return line
}

// at reports whether the text ends here or goes on with a byte of set.
func (c *cursor) at(set string) bool { return c.rest == "" || strings.IndexByte(set, c.rest[0]) >= 0 }

const (
	blanks    = " \t"
	digits    = "0123456789"
	letters   = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	nameBytes = letters + digits + "_"
)
