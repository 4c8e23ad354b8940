package effect

// A program says what some programs do to the paths in their arguments.
// Flags are written as for [shell.Getopt].
type program struct {
	names string

	op    Op     // what it does to its operands
	data  int    // how many operands come before the paths: a pattern, a script, a mode
	given string // flags that take the place of those operands
	tree  string // flags with which it descends into directories, or always
	edits string // flags with which it writes its operands
	inert string // flags with which it changes nothing

	reads  string // flags whose value is a file that it reads
	writes string // flags whose value is a file that it writes
	values string // other flags that take a value
}

const (
	always = "always"
	all    = 1 << 30 // operands
)

// programs holds the regular programs, and the flags of the irregular ones that
// [tracer.command] follows further.
var programs = []program{
	{
		names: "echo printf : true false popd export declare typeset local readonly unset set read alias type which whereis " +
			"command man help basename dirname seq sleep tr expr kill pkill pgrep exit return [[ (( pmode",
		data: all,
	},
	{names: "ls eza exa lsd", op: List, tree: "-R --recursive --tree", values: "-I= --ignore="},
	{names: "stat test [ readlink realpath df", op: List},
	{names: "du", op: List, tree: always, values: "-d= -t= --exclude="},
	{names: "tree", op: List, tree: always, writes: "-o=", values: "-I= -L= -P="},
	{names: "fd fdfind", op: List, data: 1, tree: always, values: "-d= -e= -E= -t= --exclude= --extension= --max-depth= --type="},

	{names: "grep egrep fgrep zgrep ggrep", data: 1, given: patternFlags, tree: "-r -R --recursive --dereference-recursive -d= --directories=", reads: "-f= --file=", values: searchValues},
	{names: "rg ag ack", data: 1, given: patternFlags + " --files", tree: always, reads: "-f= --file=", values: searchValues + " -g= -j= -M= -r= -t= -T= --glob= --iglob= --type= --type-not= --replace= --max-depth="},
	{names: "diff", tree: "-r --recursive", values: "-I= -x= -U= --exclude= --label="},
	{names: "sort", writes: "-o= --output=", values: "-k= -S= -t= -T="},
	{names: "cut", values: "-b= -c= -d= -f="},
	{names: "head tail", values: "-c= -n="},
	{names: "jq", data: 1, given: "-f= --from-file=", reads: "-f= --from-file=", values: "--arg== --argjson== --indent="},
	{names: "yq", edits: "-i --inplace --in-place"},
	{names: "gh glab", reads: "-F= --body-file= --input=", values: "-b= -t= -m= -f= -q= --body= --title= --notes= --search= --jq="},

	{names: "cd pushd", op: List},
	{names: "gofmt gofumpt goimports shfmt prettier eslint biome", edits: "-w --write --fix"},
	{names: "clang-format yapf autopep8", edits: "-i --in-place"},
	{names: "black isort rustfmt", op: Write, inert: "--check --check-only --diff", values: "-l= --config= --line-length= --edition="},
	{names: "sed gsed", data: 1, given: "-e= -f= --expression= --file=", edits: "-i[=] -I[=] --in-place[=]", reads: "-f= --file="},
	{names: "awk gawk mawk", data: 1, given: "-e= -f= --file= --source=", edits: "-i= --include=", reads: "-f= --file=", values: "-F= -v="},
	{names: "perl ruby", data: 1, given: "-e= -E=", edits: "-i[=]", values: "-I= -M= -m= -r= -F[=] -C[=] -x[=]"},
	{names: "python python2 python3", values: "-c= -m= -W= -X="},
	{names: "node bun", values: "-e= -p= --eval= --print="},
	{names: "sd", op: Write, data: 2, inert: "-p --preview", values: "-f= -n="},
	{names: "tee sponge ed nano emacs sudoedit dos2unix unix2dos", op: Write},
	{names: "ex vi vim nvim", op: Write, inert: "-R -M", values: "-c= -S= -u="},
	{names: "sudo", edits: "-e --edit", values: "-u="},
	{names: "fish csh tcsh", values: "-c="},
	{names: "touch", op: Write, values: "-d= -r= -t= --date= --reference="},
	{names: "truncate", op: Write, values: "-r= -s= --reference= --size="},
	{names: "shred", op: Write, values: "-n= -s= --iterations= --size= --random-source="},
	{names: "patch", op: Write, inert: "--dry-run", reads: "-i= --input=", writes: "-o= --output=", values: "-d= -p= -F="},
	{names: "gzip gunzip bzip2 xz", op: Write, tree: "-r --recursive", inert: "-c -k -l -t --stdout --keep --list --test"},
	{names: "go gcc cc clang g++ rustc pandoc gpg base64 iconv", writes: "-o= --output="},
	{names: "openssl", reads: "-in=", writes: "-out= -keyout="},
	{names: "mkdir", op: MakeDir, values: "-m= --mode="},

	{names: "rm grm unlink rmdir srm", op: Delete, tree: "-r -R --recursive"},
	{names: "rimraf trash trash-put", op: Delete, tree: always},
	{names: "chmod chown chgrp chattr chflags", op: Chmod, data: 1, given: "--reference=", tree: "-R --recursive"},
	{names: "setfacl", op: Chmod, tree: "-R --recursive", values: "-m= -x= --modify= --remove= --set="},

	{names: "cp gcp", tree: "-a -r -R --archive --recursive", values: targetFlags},
	{names: "mv gmv", op: Move, tree: always, values: targetFlags},
	{names: "ln gln", op: List, values: targetFlags},
	{names: "install ginstall", values: targetFlags + " -g= -m= -o= --group= --mode= --owner= --directory"},
	{names: "ditto", tree: always},
	{names: "scp", tree: "-r", values: "-c= -F= -i= -J= -l= -o= -P= -S="},
	{
		names: "rsync", tree: "-a -r --archive --recursive", inert: "-n --dry-run --list-only", reads: "--exclude-from= --files-from= --include-from=",
		values: "-e= -f= --rsh= --filter= --exclude= --include= --chmod= --chown= --link-dest= --backup-dir= --backup --delete",
	},
	{names: "tar gtar bsdtar", values: "-C= -f= -I= -T= -X= --directory= --file= --exclude= --strip-components= --transform= --create --extract"},
	{names: "zip", tree: "-r -R --recurse-paths", values: "-x= -i= -P="},
	{names: "unzip", inert: "-l -p -t -v -Z", values: "-d= -x= -P="},
	{
		names: "curl", data: all, reads: "-K= -T= --config= --upload-file= --cacert= --cert= --key= --netrc-file=",
		writes: "-c= -D= --cookie-jar= --dump-header= --trace= --stderr=",
		values: curlBodies + " -A= -b= -C= -e= -E= -m= -o= -P= -Q= -r= -t= -u= -U= -w= -x= -X= -y= -Y= -z= " +
			"--cookie --data-raw= --head --insecure --netrc --output= --output-dir= --request= --url-query= --user= --user-agent= --write-out=",
	},
	{
		names: "wget", data: all, reads: "-i= --input-file= --post-file= --body-file=", writes: "-a= -o= -O= --output-document= --output-file=",
		values: "-e= -P= -t= -T= -U= --directory-prefix= --execute= --header= --post-data= --no-check-certificate",
	},
}

const (
	patternFlags = "-e= -f= --regexp= --file="
	searchValues = "-A= -B= -C= -m= --context= --max-count= --include= --exclude= --exclude-dir="
	targetFlags  = "-S= -t= --suffix= --target-directory= --no-target-directory"
	curlBodies   = "-d= -F= -H= --data= --data-binary= --data-urlencode= --form= --header= --json="
)
