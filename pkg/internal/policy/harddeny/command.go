package harddeny

import (
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/effect"
	"github.com/pmode/pmode/pkg/internal/bash/shell"
)

// A use is a way of running some programs that is always blocked. Lists are
// separated by spaces, and all conditions that are set must hold.
type use struct {
	names  string
	values string // flags that take a value, as for [shell.Getopt]

	verb   string // the first operand is one of these patterns, in lower case
	word   string // so is some operand
	flags  string // one of these flags is given
	unless string // none of these flags is given
	except string // no operand is one of these patterns
}

// uses lists the commands that do harm without naming a protected file.
var uses = []struct {
	category Category
	does     string
	uses     []use
}{
	{Persistence, "changes what starts by itself after this session has ended", []use{
		{names: "crontab", values: "-u=", unless: "-l -T -V -h"},
		{names: "at batch", values: "-f= -q= -t=", unless: "-l -c -d -r -V -h"},
		{
			names: "systemctl", values: "-H= -M= -n= -o= -p= -s= -t= --host= --machine= --property= --root= --state= --type=",
			verb: "enable reenable disable mask link preset preset-all edit add-wants add-requires", unless: "--dry-run",
		},
		{names: "systemd-run", flags: "--on-active --on-boot --on-calendar --on-startup --on-unit-active --on-unit-inactive"},
		{names: "loginctl", verb: "enable-linger"},
		{names: "launchctl", verb: "load bootstrap enable submit"},
		{names: "update-rc.d chkconfig rc-update", word: "defaults enable disable on off add"},
	}},
	{LoginAccess, "changes who can log in or become root", []use{
		{names: "ssh-import-id ssh-import-id-gh ssh-import-id-lp", unless: "-o --output"},
		{names: "visudo", unless: "-c -V --check"},
	}},
	{Platform, "weakens the operating system's own protection", []use{
		{names: "security", verb: "add-trusted-cert"},
		{names: "spctl", flags: "--master-disable --global-disable"},
		{names: "csrutil", word: "disable"},
		{names: "setenforce", verb: "0 permissive"},
	}},
	{DiskOverwrite, "erases or repartitions a disk", []use{
		{names: "mkfs mke2fs mkswap mkdosfs mkntfs newfs blkdiscard pvcreate cfdisk", word: disks},
		{names: "wipefs", word: disks, flags: "-a -o --all --offset", unless: "-n --no-act"},
		{names: "fdisk gdisk sfdisk", word: disks, unless: "-d -F -J -l -n -s -V -x --dump --json --list --no-act --verify"},
		{names: "sgdisk", word: disks, flags: "-d -l -n -o -z -Z --clear --delete --load-backup --new --zap --zap-all"},
		{names: "parted", word: disks, unless: "-l --list", except: "p print align-check"},
		{names: "badblocks", word: disks, flags: "-w"},
		{names: "cryptsetup", verb: "luksformat lukserase erase", word: disks},
		{names: "nvme", verb: "format sanitize"},
		{names: "hdparm", flags: "--security-erase --security-erase-enhanced"},
		{names: "diskutil", word: "erasedisk erasevolume zerodisk randomdisk secureerase reformat partitiondisk deletecontainer deletevolume"},
	}},
	{SafetyControls, "switches a host's hooks off", []use{
		{names: "claude", flags: "--bare --safe-mode"},
		{names: "codex", verb: "features", word: "hooks", except: "enable"},
		{names: "gemini", verb: "extensions hooks", word: "pmode", except: "enable install link list update"},
		{names: "opencode", flags: "--pure"},
		{names: "pi", flags: "--no-extensions"},
	}},
}

// weakens says what c does that is always blocked, apart from what it does to files.
func weakens(c shell.Command) (Category, string) {
	name := c.Name()
	if strings.HasPrefix(name, "mkfs.") || strings.HasPrefix(name, "newfs_") {
		name = "mkfs"
	}
	for _, group := range uses {
		for _, u := range group.uses {
			if shell.HasWord(u.names, name) && u.covers(effect.Scan(c.Args(), u.values)) {
				return group.category, group.does
			}
		}
	}
	if setting := skipsTLS(name, c); setting != "" {
		return TLS, "turns certificate checks off with " + setting
	}
	return "", ""
}

func (u use) covers(args effect.Args) bool {
	among := func(patterns string, words []shell.Word) bool {
		return slices.ContainsFunc(words, func(w shell.Word) bool { return inAny(strings.ToLower(w.String()), false, patterns) })
	}
	return (u.verb == "" || among(u.verb, args.Operands[:min(1, len(args.Operands))])) &&
		(u.word == "" || among(u.word, args.Operands)) &&
		(u.flags == "" || args.Has(u.flags)) &&
		!args.Has(u.unless) && !args.Has("--help --version") && !among(u.except, args.Operands)
}

// assignments returns the variables that c sets, for itself or for what it runs.
func assignments(c shell.Command) []shell.Assign {
	assigns := slices.Clip(c.Assigns)
	if shell.HasWord("make gmake just task cross-env npx", c.Name()) {
		for _, w := range c.Args() {
			if name, _, ok := strings.Cut(w.Text, "="); ok && w.Root == shell.NoRoot {
				assigns = append(assigns, shell.Assign{Name: name, Value: w.From(len(name) + 1)})
			}
		}
	}
	return assigns
}
