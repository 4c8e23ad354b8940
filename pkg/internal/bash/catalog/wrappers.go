package catalog

import "strings"

// wrappers run another command. Package shell finds that command, which is
// judged by itself, so these entries see only the wrapper's own arguments.
var wrappers = []Program{
	{
		Name: "env", Flags: "-0 -v -C= -u= --null --debug --chdir= --unset=", Runs: "-i -S= --ignore-environment --split-string=", InOrder: true, Check: checkEnvUnset,
		Pass: []string{"env | sort", "env -u rm LC_ALL=C ls", "env -C src ls"},
		Fail: []string{"env -u ls rm a", "env -i bash -c ls", "env - bash -c ls", "env -u PATH bash -c ls", "env PATH=. ls", "env -S ls", `env "$x" ls`, "env LC_ALL=$x ls"},
	},
	{
		Name: "timeout gtimeout", Flags: "-f -p -v -k= -s= --foreground --preserve-status --verbose --kill-after= --signal=", InOrder: true,
		Pass: []string{"timeout -k 1 5 ls"},
		Fail: []string{"timeout 5 rm a", "timeout $t ls"},
	},
	{Name: "nice", Flags: "-# -n= --adjustment=", Pass: []string{"nice -n 5 ls", "nice -5 ls"}, Fail: []string{"nice rm a"}},
	{Name: "ionice", Flags: "-t -c= -n= --class= --classdata= --ignore", Writes: "-p= -P= -u=", Pass: []string{"ionice -c3 ls"}, Fail: []string{"ionice -c3 -p 1"}},
	{
		Name: "time", Flags: "-h -l -p -q -v -f= --portability --quiet --verbose --format=", Writes: "-o= --output=",
		Pass: []string{"time ls", "/usr/bin/time -v ls"},
		Fail: []string{"/usr/bin/time -o out ls", "time rm a"},
	},
	{Name: "command", Flags: "-p -v -V", InOrder: true, Pass: []string{"command -v rm", "command ls"}, Fail: []string{"command -p rm a", "command rm -v a"}},
	{Name: "builtin", Pass: []string{"builtin cd src"}, Fail: []string{"builtin eval rm a", "builtin export PATH=."}},
	{Name: "exec", Flags: "-c", Pass: []string{"exec ls", "exec 2>&1"}, Fail: []string{"exec >out", "exec -a rm ls"}},
	{Name: "stdbuf", Flags: "-e= -i= -o= --error= --input= --output=", Pass: []string{"stdbuf -oL ls"}, Fail: []string{"stdbuf -oL rm a"}},
	{Name: "setsid", Flags: "-f -w --fork --wait", Pass: []string{"setsid -w ls"}, Fail: []string{"setsid rm a"}},
	{
		Name: "watch", Flags: "-b -c -e -g -p -t -w -d[=] -n= --color --differences[=] --errexit --chgexit --no-title --interval=",
		Fail: []string{"watch 'ls; rm a'", "watch ls '>out'"},
	},
	{
		Name: "xargs",
		Flags: "-0 -r -t -x -a= -d= -E= -I= -J= -L= -n= -P= -R= -s= -S= -e[=] -i[=] -l[=] --null --no-run-if-empty --verbose --exit " +
			"--arg-file= --delimiter= --max-args= --max-procs= --max-chars= --eof[=] --replace[=] --max-lines[=]",
		Pass: []string{"ls | xargs wc -l", "ls | xargs -I{} sort ./{}", "ls | xargs sort --", "ls | xargs", "find . -print0 | xargs -0 sort"},
		Fail: []string{
			"ls | xargs sort", "ls | xargs -I{} sort {}", "ls | xargs env", "ls | xargs -I{} sh -c 'cat {}'", "ls | xargs -I cat cat a",
			"find . | xargs sort", "find . -print0 | xargs -0 uniq", `find . -printf '%f\0' | xargs -0 sort`, "find . -print0 | xargs -0 sort < list",
		},
	},
	{
		Name: "bash sh dash", Flags: "-e -f -l -u -v -x --login --noprofile --norc", Values: []Value{{"-o=", shellOptions}}, InOrder: true,
		Executes: "runs a script", Unless: "-c -n", Check: checkShell,
		Pass: []string{"bash -lc 'ls | wc -l'", "bash -n a.sh", `sh -c 'sort "$1"' sh a`},
		Fail: []string{"bash a.sh", "bash a.sh -n", "bash -n +n a.sh", `bash -c "$x"`, "bash -ic ls", "echo ls | sh", "sh -c '[[ a > b ]]'", "sh -c 'ls &>/dev/null rm a'"},
	},
	{
		Name: "zsh", Flags: "-e -f -l -u -x --login", InOrder: true, Executes: "runs a script", Unless: "-c", Check: checkShell,
		Pass: []string{"zsh -c ls"},
		Fail: []string{"zsh a.zsh", `zsh -c 'ls *(e:x:)'`},
	},
	{Name: "nohup", Mutates: "may create nohup.out", Fail: []string{"nohup ls"}},
	{Name: "flock", Mutates: "creates its lock file", Fail: []string{"flock a ls"}},
	{Name: "sudo doas pkexec su runuser chroot", Executes: "runs a command with other privileges", Fail: []string{"sudo ls"}},
}

// checkShell refuses +n, which cancels -n.
func checkShell(c Call) Finding {
	if len(c.Operands) > 0 && (c.Operands[0].CouldBe("+n") || c.Operands[0].CouldBe("+o") || strings.HasPrefix(c.Operands[0].Text, "+")) {
		return c.Finding(Unknown, c.Operands[0], "could take this word for an option that makes it run the script")
	}
	return Finding{}
}

// checkEnvUnset keeps PATH, without which bash looks for programs in the working directory.
func checkEnvUnset(c Call) Finding {
	for _, word := range c.Args {
		if word.Is("-") { // the same as -i
			return c.Finding(Unknown, word, "without PATH can run a program in the working directory")
		}
	}
	for _, flag := range c.Flags {
		if (flag.Name == "-u" || flag.Name == "--unset") && flag.Value.CouldBe("PATH") {
			return c.Finding(Unknown, flag.Value, "without PATH can run a program in the working directory")
		}
	}
	return Finding{}
}
