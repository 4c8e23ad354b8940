package catalog

// writers are listed so that a verdict can say what they change.
var writers = []Program{
	{Name: "rm shred trash", Mutates: "deletes files", Pass: []string{"rm --help"}, Fail: []string{"rm -rf x", "shred -u x"}},
	{Name: "unlink", Mutates: "deletes a file", NoInfo: true, Fail: []string{"unlink --help"}}, // BSD takes any word for the file
	{Name: "rmdir", Mutates: "deletes directories", Fail: []string{"rmdir x"}},
	{Name: "mkdir", Mutates: "creates directories", Pass: []string{"mkdir --help"}, Fail: []string{"mkdir -p a/b"}},
	{Name: "touch", Mutates: "creates files or changes their times", Fail: []string{"touch x"}},
	{Name: "cp install ditto", Mutates: "copies files", Fail: []string{"cp a b", "install -d x"}},
	{Name: "mv rename", Mutates: "moves files", Fail: []string{"mv a b"}},
	{Name: "ln link", Mutates: "creates links", Fail: []string{"ln -s a b"}},
	{Name: "chmod chown chgrp chcon chattr chflags setfacl setfattr", Mutates: "changes files' permissions or attributes", Fail: []string{"chmod +x a"}},
	{
		Name:    "mktemp",
		Flags:   "-d -q -t -p= --directory --quiet --suffix= --tmpdir[=]",
		Mutates: "creates a file or directory",
		Unless:  "--dry-run", // BSD's -u creates the file and then deletes it
		Pass:    []string{"mktemp --dry-run"},
		Fail:    []string{"mktemp", "mktemp -d", "mktemp -u"},
	},
	{Name: "mkfifo mknod", Mutates: "creates special files", Fail: []string{"mkfifo p"}},
	{Name: "truncate fallocate", Mutates: "changes files' sizes", Fail: []string{"truncate -s0 a"}},
	{Name: "split csplit", Mutates: "writes its input to new files", Fail: []string{"split -l 10 a"}},
	{Name: "sponge dos2unix unix2dos strip objcopy ranlib", Mutates: "rewrites files", Fail: []string{"sort a | sponge a"}},
	{
		Name:    "patch",
		Flags:   "-f -l -N -R -s -t -u -d= -F= -i= -p= --directory= --fuzz= --input= --strip= --batch --force --forward --ignore-whitespace --quiet --reverse --silent --verbose",
		Writes:  "-o= -r= --output= --reject-file=",
		Mutates: "changes the files that a diff names",
		Unless:  "--dry-run",
		Pass:    []string{"patch --dry-run -p1 -i fix.patch"},
		Fail:    []string{"patch -p1 < fix.patch", "patch --dry-run -o out a fix.patch", "patch -i --dry-run"},
	},
	{Name: "rsync scp sftp", Mutates: "copies files, here or on another machine", Fail: []string{"rsync -a a/ b/", "scp a host:"}},
	{Name: "vi vim nvim view ex ed nano pico emacs", Executes: "is an editor, which can write files and run commands", Fail: []string{"vim a", "ed a"}},
	{Name: "open xdg-open", Executes: "starts another application", Fail: []string{"open a.html"}},
	{Name: "pbcopy wl-copy", Mutates: "replaces the clipboard", NoInfo: true, Fail: []string{"ls | pbcopy", "pbcopy --help"}},
	{Name: "pkill killall", Mutates: "signals processes", Fail: []string{"pkill node"}},
	{Name: "renice", Mutates: "changes processes' priority", Fail: []string{"renice 5 1"}},
	{Name: "reboot shutdown halt poweroff", Mutates: "stops the machine", NoInfo: true, Fail: []string{"shutdown -h now"}},
	{Name: "umount swapon swapoff", Mutates: "changes what is mounted", Fail: []string{"umount /mnt"}},
	{Name: "mkfs mkfs.ext4 mkfs.vfat mkfs.xfs mkswap fdisk sfdisk parted wipefs", Mutates: "can overwrite a disk", Fail: []string{"mkfs.ext4 disk.img"}},
	{Name: "useradd userdel usermod groupadd groupdel adduser deluser passwd chsh", Mutates: "changes accounts", Fail: []string{"useradd x"}},
	{Name: "sync", Mutates: "writes cached data to disk", NoInfo: true, Fail: []string{"sync"}},
}
