package catalog

import (
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
)

// gitTools holds git.
var gitTools = []Program{
	{
		Name: "git",
		Flags: "-C= -c= -p -P --paginate --no-pager --git-dir= --work-tree= --namespace= --bare --no-replace-objects --no-lazy-fetch " +
			"--no-optional-locks --no-advice --literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs",
		Runs:        "--exec-path[=] --config-env=",
		Info:        "-v -h --exec-path --html-path --man-path --info-path",
		Check:       checkGitSettings,
		Subcommands: gitCommands,
		Pass: []string{
			"git -C src --no-pager status -s", "git -c color.ui=never -c core.quotePath=off diff", "git -c pager.log=false log",
			"git -c core.pager=cat show", "git --exec-path", `git -C "$dir" log -1`,
		},
		Fail: []string{
			"git -c core.pager=sh log", "git -c alias.x=!id x", "git -c diff.external=x diff", "git -c core.fsmonitor=x status", "git -c pager.log=sh log",
			`git -c "$setting" log`, `git -c "color.ui$x" log`, "git --exec-path=. status", "git -C status commit", "git -C $dir log", "git st",
		},
	},
}

// checkGitSettings passes the -c settings that cannot name a program or a file to write.
func checkGitSettings(c Call) Finding {
	for _, setting := range c.Values("-c") {
		if !isHarmlessGitSetting(setting) {
			return c.Finding(Unknown, setting, "-c has a setting that is not known to be harmless")
		}
	}
	return Finding{}
}

func isHarmlessGitSetting(setting shell.Word) bool {
	const (
		sections = "color advice column i18n log grep blame status versionsort"
		keys     = "core.quotepath core.abbrev core.autocrlf core.safecrlf core.eol core.filemode core.ignorecase core.whitespace core.longpaths " +
			"core.precomposeunicode core.preloadindex core.excludesfile core.commitgraph diff.algorithm diff.context diff.renames diff.renamelimit " +
			"diff.noprefix diff.mnemonicprefix diff.relative diff.colormoved diff.submodule diff.ignoresubmodules diff.indentheuristic " +
			"diff.wordregex branch.sort tag.sort format.pretty user.name user.email safe.directory gc.auto protocol.version"
	)
	key, value, complete := strings.Cut(setting.Text, "=")
	key = strings.ToLower(key)
	section, _, _ := strings.Cut(key, ".")
	switch {
	case setting.Root != shell.NoRoot || !complete && !setting.IsLiteral():
		return false
	case shell.HasWord(sections, section) || shell.HasWord(keys, key):
		return true
	case !setting.IsLiteral():
		return false
	case key == "core.pager" || section == "pager":
		return value == "" || value == "cat" || value == "false"
	case key == "core.hookspath":
		return value == "/dev/null"
	}
	return shell.HasWord("core.fsmonitor core.untrackedcache credential.helper diff.external", key) && (value == "" || value == "false")
}

// checkGitValues refuses a flag's value that git might read as --output, which
// empties its file even if the command then fails. Git parses history options in
// several passes, and each command knows only some, so a flag may not get the
// word that follows it.
func checkGitValues(c Call) Finding {
	const alwaysTakeNext = "--grep --author --committer --since --until --after --before --max-count --skip -n -S -G -L"
	inStep := true
	for _, flag := range c.Flags {
		if !flag.HasValue || flag.Value.Span == flag.Word.Span || !flag.Value.Dash {
			continue
		}
		if couldBeGitOutput(flag.Value) && (!inStep || !flag.Word.Is(flag.Name) || !shell.HasWord(alwaysTakeNext, flag.Name)) {
			return c.Finding(Unknown, flag.Value, "could take this value for --output; attach it to its flag")
		}
		inStep = false
	}
	return Finding{}
}

// checkGitRelay is for commands that regroup their arguments, or drop --, and
// hand them to git log or git diff.
func checkGitRelay(c Call) Finding {
	for _, word := range c.Args {
		if couldBeGitOutput(word) {
			return c.Finding(Unknown, word, "could take this word for --output")
		}
	}
	return Finding{}
}

func couldBeGitOutput(w shell.Word) bool {
	return w.CouldBe("--output") || strings.HasPrefix(w.Text, "--output=") || w.Dash && !w.IsLiteral() && strings.HasPrefix("--output", w.Text)
}

// checkGitRemotes judges a query of the remotes that the operands name.
func checkGitRemotes(c Call) Finding {
	var found Finding
	for _, remote := range c.Operands {
		found = found.Or(gitRemote(c, remote))
	}
	return found
}

func checkGitRemoteShow(c Call) Finding {
	if c.Has("-n") {
		return Finding{}
	}
	return checkGitRemotes(c)
}

func checkGitLsRemote(c Call) Finding {
	switch {
	case c.Has("--get-url"):
		return Finding{}
	case len(c.Operands) == 0:
		return c.Finding(ServiceRead, c.Word, "reads from the network")
	}
	return gitRemote(c, c.Operands[0])
}

func gitRemote(c Call, remote shell.Word) Finding {
	scheme, _, isURL := strings.Cut(remote.Text, "://")
	switch {
	case isURL && shell.HasWord("https http ssh git file", scheme) && !remote.Splits:
	case isURL || !remote.IsLiteral() || strings.Contains(remote.Text, "::"):
		return c.Finding(Unknown, remote, "could run a remote helper for this address")
	case !strings.Contains(remote.Text, ":"):
		return c.Finding(ServiceRead, c.Word, "reads from the network")
	}
	return readsAddress(c, remote)
}

// checkGitMergeTree passes the old form alone: with two commits, git stores the merged tree.
func checkGitMergeTree(c Call) Finding {
	certain := 0
	for _, operand := range c.Operands {
		if !operand.Many {
			certain++
		}
	}
	if certain < 3 {
		return c.Finding(Unknown, c.Word, "writes objects unless it is given three trees")
	}
	return Finding{}
}

// checkGitTagLines refuses -n-1, which git takes for no -n at all, and so creates the tag.
func checkGitTagLines(c Call) Finding {
	for _, flag := range c.Flags {
		if flag.Name == "-n" && flag.HasValue && !flag.Value.OnlyDigits() {
			return c.Finding(Unknown, flag.Word, "lists tags only if -n has a plain number")
		}
	}
	return Finding{}
}
