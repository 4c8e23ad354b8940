//go:build !linux && !darwin

package project

import "time"

func birth(string) (device, inode uint64, born time.Time, ok bool) { return 0, 0, time.Time{}, false }
