package project

import (
	"time"

	"golang.org/x/sys/unix"
)

func birth(dir string) (device, inode uint64, born time.Time, ok bool) {
	var st unix.Stat_t
	err := unix.Stat(dir, &st)
	return uint64(st.Dev), st.Ino, time.Unix(st.Btim.Unix()), err == nil
}
