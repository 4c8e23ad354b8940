package classify

import (
	"path"
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/catalog"
	"github.com/pmode/pmode/pkg/internal/bash/shell"
	"github.com/pmode/pmode/pkg/internal/text"
)

func judge(c shell.Command, opts Options) catalog.Finding {
	found := judgeProgram(c)
	if !opts.NetworkReads.passes(found.Verdict) && opts.Vouched != nil && opts.Vouched(c) {
		found = catalog.Finding{Reason: "your settings vouch for it", Word: c.Words[0].Span}
	}
	for _, r := range c.Redirects {
		found = found.Or(judgeRedirect(r))
	}
	for _, a := range c.Assigns {
		if a.Exported && !isHarmless(a) {
			found = found.Or(unknown(a.Span, text.Cut(a.Name, 60)+" is not a variable that is known to be harmless in a program's environment"))
		}
	}
	return found
}

func unknown(span shell.Span, reason string) catalog.Finding {
	return catalog.Finding{Verdict: catalog.Unknown, Reason: reason, Word: span}
}

func judgeProgram(c shell.Command) catalog.Finding {
	if len(c.Words) == 0 || c.Function {
		return catalog.Finding{}
	}
	const systemDirs = "/bin/ /sbin/ /usr/bin/ /usr/sbin/ /usr/local/bin/ /opt/homebrew/bin/"
	program := c.Words[0]
	dir, name := path.Split(program.Text)
	switch {
	case program.Dynamic || program.Glob:
		return unknown(program.Span, "the program is not known until run time")
	case program.Root != shell.NoRoot || dir != "" && !shell.HasWord(systemDirs, dir):
		return unknown(program.Span, text.Cut(program.String(), 60)+" is a file that could do anything")
	case c.Wraps:
		return catalog.Judge(name, program, c.Own)
	}
	return catalog.Judge(name, program, c.Args())
}

func judgeRedirect(r shell.Redirect) catalog.Finding {
	target := r.Target
	switch {
	case r.Op == shell.Here || target.Is("/dev/null"):
	case r.Op == shell.Dup && !shell.HasWord("1 2 -", target.Text):
		return unknown(r.Span, "descriptor "+text.Cut(target.Text, 60)+" could be any file")
	case r.Op == shell.Read && r.FD != "" && r.FD != "0" && strings.Trim(r.FD, "3456789") != "":
		return unknown(r.Span, "a write to /dev/stdout or /dev/stderr would reach this file")
	case r.Op == shell.Read && isSocket(target):
		return unknown(r.Span, "this redirection opens a network connection")
	case r.Writes() && !catalog.Discards(target):
		return catalog.Finding{Verdict: catalog.Mutating, Reason: "the redirection writes to " + text.Cut(target.String(), 60), Word: r.Span}
	}
	return catalog.Finding{}
}

// isSocket reports whether the file is spelled like one of bash's /dev/tcp and /dev/udp.
func isSocket(file shell.Word) bool {
	name, ok := strings.CutPrefix(file.Text, "/dev/")
	return ok && (file.Dynamic && !strings.HasPrefix(name, "fd/") || strings.HasPrefix(name, "tcp/") || strings.HasPrefix(name, "udp/"))
}

// IsSetting reports whether a variable only tunes programs: whatever its value, it
// makes none write or run anything, and it holds no secret.
func IsSetting(name string) bool {
	const settings = "LANG LANGUAGE TZ TERM COLORTERM IFS CI NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE " +
		"LS_COLORS LSCOLORS GREP_COLOR GREP_COLORS JQ_COLORS TIME_STYLE QUOTING_STYLE BLOCK_SIZE MANWIDTH " +
		"GIT_OPTIONAL_LOCKS GIT_TERMINAL_PROMPT GIT_CONFIG_NOSYSTEM GIT_LITERAL_PATHSPECS GIT_NO_REPLACE_OBJECTS GIT_NO_LAZY_FETCH " +
		"GH_REPO GH_FORCE_TTY GH_PROMPT_DISABLED GH_NO_UPDATE_NOTIFIER AWS_PROFILE AWS_REGION AWS_DEFAULT_REGION " +
		"GOOS GOARCH CGO_ENABLED GO111MODULE GOWORK GOMAXPROCS NODE_ENV NODE_NO_WARNINGS RUST_BACKTRACE RUST_LOG CARGO_TERM_COLOR " +
		"PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONIOENCODING PYTHONUTF8 HOMEBREW_NO_AUTO_UPDATE"
	return shell.HasWord(settings, name) || strings.HasPrefix(name, "LC_")
}

// isHarmless reports whether an assignment is known to make no program write or run anything.
func isHarmless(a shell.Assign) bool {
	if shell.HasWord("PAGER GIT_PAGER GH_PAGER MANPAGER AWS_PAGER SYSTEMD_PAGER BAT_PAGER", a.Name) {
		return a.Value.Is("cat") || a.Value.Is("")
	}
	if a.Name == "COLUMNS" || a.Name == "LINES" { // zsh evaluates these as arithmetic
		return a.Value.Number || a.Value.OnlyDigits()
	}
	return IsSetting(a.Name)
}
