package sandbox

import (
	"bytes"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// networkObstacles reads the counters of the sandbox's own network, which tell what was
// tried however a program words its errors.
func networkObstacles() (found []Obstacle) {
	ip4, _ := os.ReadFile("/proc/net/snmp") // without counters there is no hint
	ip6, _ := os.ReadFile("/proc/net/snmp6")
	counted := risen(string(ip4), string(ip6))
	// A datagram for a closed port is most likely for the name server that many systems have on loopback.
	if counted["IpOutNoRoutes"] || counted["Ip6OutNoRoutes"] || counted["UdpNoPorts"] {
		found = append(found, NoNetwork)
	}
	if counted["TcpAttemptFails"] {
		found = append(found, NoServer)
	}
	return found
}

// risen returns the counters that are not zero. The first table alternates rows of names
// with rows of values; the second has a name and a value on each row.
func risen(ip4, ip6 string) map[string]bool {
	counted := map[string]bool{}
	for rows := range slices.Chunk(strings.Split(ip4, "\n"), 2) {
		names, values := strings.Fields(rows[0]), strings.Fields(rows[len(rows)-1])
		for i := 1; i < min(len(names), len(values)); i++ {
			counted[strings.TrimSuffix(names[0], ":")+names[i]] = values[i] != "0"
		}
	}
	for pair := range slices.Chunk(strings.Fields(ip6), 2) {
		counted[pair[0]] = pair[len(pair)-1] != "0"
	}
	return counted
}

// writeObstacles looks for the errors that only the sandbox causes in the end of the output.
func writeObstacles(store *os.File, output []byte) (found []Obstacle) {
	output = bytes.ToLower(output)
	says := func(errno unix.Errno) bool { return bytes.Contains(output, []byte(errno.Error())) }
	var space unix.Statfs_t
	if says(unix.ENOSPC) || unix.Fstatfs(int(store.Fd()), &space) == nil && space.Bavail == 0 {
		found = append(found, NoSpace)
	}
	// Node has words of its own, but gives the error's name too.
	names := func(errno unix.Errno) bool {
		return bytes.Contains(output, []byte(strings.ToLower(unix.ErrnoName(errno))+":"))
	}
	for _, sign := range []struct {
		errno    unix.Errno
		obstacle Obstacle
	}{{unix.EXDEV, NoRename}, {unix.EOVERFLOW, ForeignOwner}, {unix.EROFS, ReadOnlyMount}} {
		if says(sign.errno) || names(sign.errno) {
			found = append(found, sign.obstacle)
		}
	}
	return found
}
