package rules

import (
	"path"
	"slices"
	"strings"
)

// What suggestions know of programs. A rule ends in * only where these lists say
// what the * can mean; any other command is suggested word for word, or not at all.
const (
	// unsafePrograms destroy data, or write or run whatever their arguments say.
	unsafePrograms = " rm rmdir unlink shred dd mkfs fdisk parted wipefs diskutil truncate mv cp ln install rsync scp tee" +
		" chmod chown chgrp kill pkill killall reboot shutdown halt poweroff mount umount crontab systemctl launchctl" +
		" sed awk gawk ed find fd tar unzip curl wget nc ssh psql mysql sqlite3 redis-cli mongosh dropdb osascript" +
		" sudo doas su env xargs eval exec source . command builtin nohup nice time timeout watch parallel setsid" +
		" stdbuf flock chroot strace script tmux screen busybox trap alias export set pmode "

	// interpreters run the script that follows them.
	interpreters = " sh bash zsh dash ksh fish pwsh python pypy node tsx ts-node ruby perl php lua rscript "

	// launchers run the command that follows them.
	launchers = ",npx,bunx,uvx,rtk,npm exec,pnpm exec,pnpm dlx,yarn exec,yarn dlx,bun x,uv run,poetry run,pipenv run,pipx run,bundle exec,"

	// taskRunners run the project's task, or the file, named next.
	taskRunners = ",make,just,task,rake,npm run,pnpm run,yarn run,bun run,mise run,deno task,deno run,go run,"

	// tools do one everyday job, whatever their arguments.
	tools = ",mkdir,touch,mktemp,pytest,unittest,tox,mypy,pyright,black,isort,flake8,pylint,tsc,eslint,prettier,jest,vitest," +
		"mocha,gofmt,goimports,gofumpt,staticcheck,rustfmt,rspec,rubocop,phpunit,shfmt,ctest,golangci-lint run,cargo run," +
		"ruff format,biome format,dotnet format," +
		"go mod tidy,git add,git commit,git fetch,git pull,git merge,git cherry-pick,git checkout -b,git switch -c," +
		"gh pr create,gh pr comment,gh issue create,gh issue comment,"

	// verbs are the subcommands that mean the same everyday job in any program.
	verbs = " test build check lint vet fmt clippy typecheck compile bench generate validate list show view status "

	// withSubcommands are the programs whose first operand says more than their name.
	withSubcommands = " git gh glab jj go cargo rustup npm pnpm yarn bun deno pip pip3 uv poetry mise brew apt apt-get dnf nix" +
		" docker podman kubectl helm terraform aws gcloud az dotnet mvn gradle bundle composer systemctl "

	// unsafeWords mark a command that destroys something, or runs another, wherever they stand.
	unsafeWords = " rm rmi rb del delete remove destroy drop prune purge clean clear wipe erase reset restore checkout rebase" +
		" expire gc filter-branch filter-repo update-ref uninstall unpublish kill terminate drain down exec eval api" +
		" -d --hard --mirror --prune --discard-changes -auto-approve --privileged "
)

func among(list, word string) bool {
	separator := list[:1]
	return !strings.Contains(word, separator) && strings.Contains(list, separator+word+separator)
}

// family returns the name that a program is listed under: python for python3.12.
func family(program string) string {
	name := strings.ToLower(path.Base(program))
	if short := strings.TrimRight(name, "0123456789."); among(interpreters, short) {
		return short
	}
	if strings.HasPrefix(name, "mkfs.") {
		return "mkfs"
	}
	return name
}

// stem returns how many of a command's first words say what job it does, such that
// the rest may be anything. It is 0 if there are no such words; safe is false if
// not even the exact command should become a rule.
func stem(words []string) (n int, safe bool) {
	if len(words) == 0 || strings.HasPrefix(words[0], "-") || among(unsafePrograms, family(words[0])) {
		return 0, false
	}
	if among(interpreters, family(words[0])) {
		if len(words) > 2 && words[1] == "-m" {
			return stemAfter(2, words)
		}
		return stemWithName(1, words)
	}
	for n := 1; n <= min(len(words), 3); n++ {
		switch head := strings.Join(words[:n], " "); {
		case among(launchers, head):
			return stemAfter(n, words)
		case among(taskRunners, head) && (n > 1 || len(words) > 1 && isName(words[1])):
			return stemWithName(n, words)
		case among(tools, head), n == 2 && among(verbs, words[1]):
			return n, true
		}
	}
	return 0, !slices.ContainsFunc(words[1:], isUnsafe)
}

// stemAfter is stem for a command that starts at words[skip].
func stemAfter(skip int, words []string) (int, bool) {
	n, safe := stem(words[skip:])
	if n > 0 {
		n += skip
	}
	return n, safe
}

// stemWithName is stem for a command whose words[i] names a script or a task.
func stemWithName(i int, words []string) (int, bool) {
	if len(words) <= i || !isName(words[i]) || isUnsafe(words[i]) || strings.HasPrefix(words[i], "/dev/") {
		return 0, false
	}
	return i + 1, true
}

func isName(word string) bool { return word != "" && word[0] != '-' && word[0] != '+' }

// isUnsafe reports whether an argument makes a command one that nobody should
// approve for good.
func isUnsafe(arg string) bool {
	switch flag, _, _ := strings.Cut(arg, "="); {
	case among(unsafeWords, flag), strings.IndexAny(arg, "+:") == 0: // to git push, +branch forces and :branch deletes
		return true
	case strings.HasPrefix(arg, "--"):
		return strings.HasPrefix(arg, "--force") || strings.HasPrefix(arg, "--delete")
	case strings.HasPrefix(arg, "-"):
		return strings.ContainsAny(arg, "fD")
	}
	// As in delete-bucket and db:reset.
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(arg), func(r rune) bool { return strings.ContainsRune("-_:", r) }),
		func(word string) bool { return among(unsafeWords, word) })
}
