package replay_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// formats holds, for each host, a first line, a shell call and its result.
var formats = [][3]string{
	{
		`{"type":"session","version":3,"id":"s","cwd":"/src/app"}`,
		`{"type":"message","id":"a","message":{"role":"assistant","content":[{"type":"text","text":"Let me look."},{"type":"toolCall","name":"bash","arguments":{"command":"%s"}}]}}`,
		`{"type":"message","id":"b","message":{"role":"toolResult","content":[{"type":"text","text":"%s"}]}}`,
	},
	{
		`{"type":"user","sessionId":"s","cwd":"/src/app","message":{"content":"work"}}`,
		`{"type":"assistant","sessionId":"s","cwd":"/src/app","message":{"content":[{"type":"text","text":"Let me look."},{"type":"tool_use","name":"Bash","input":{"command":"%s"}}]}}`,
		`{"type":"user","sessionId":"s","cwd":"/src/app","message":{"content":[{"type":"tool_result","content":"%s"}]}}`,
	},
	{
		`{"type":"session_meta","payload":{"cwd":"/src/app"}}`,
		`{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"a","arguments":"{\"cmd\":\"%s\"}"}}`,
		`{"type":"response_item","payload":{"type":"function_call_output","output":"%s"}}`,
	},
}

// BenchmarkGigabyte runs `pmode replay` on 1 GB of transcripts, a third from each host.
// No two commands are the same, and a result has 2 KB on average.
func BenchmarkGigabyte(b *testing.B) {
	dir := b.TempDir()
	pmode := filepath.Join(dir, "pmode")
	if out, err := exec.Command("go", "build", "-o", pmode, "../../../../cmd/pmode").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	const size = 1_000_000_000
	argv, calls := []string{pmode, "replay", "--json"}, 0
	for i, format := range formats {
		argv = append(argv, filepath.Join(dir, strconv.Itoa(i)))
		calls += generate(b, argv[len(argv)-1], format, size/len(formats))
	}
	// GNU time, because the rusage of a child would count this process's memory too.
	memory := filepath.Join(dir, "memory")
	if exec.Command("time", "-f", "%M", "true").Run() == nil {
		argv = append([]string{"time", "-f", "%M", "-o", memory}, argv...)
	}

	b.SetBytes(size)
	for b.Loop() {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + filepath.Join(dir, "home")}
		out, err := cmd.Output()
		var report struct{ Calls int }
		if err != nil || json.Unmarshal(out, &report) != nil || report.Calls != calls {
			b.Fatalf("replay counted %d of %d calls: %v", report.Calls, calls, err)
		}
	}
	b.ReportMetric(float64(calls), "calls")
	peak, _ := os.ReadFile(memory)
	if kib, err := strconv.ParseFloat(strings.TrimSpace(string(peak)), 64); err == nil {
		b.ReportMetric(kib*1024/1e6, "MB")
	}
}

func generate(b *testing.B, path string, format [3]string, size int) (calls int) {
	commands := []string{"git log -n %d | head", "rg -n 'id%d' src", "go test -run Test%d ./...", "sed -n 1,%dp main.go", "mkdir -p out/%d && cp a out"}
	output := strings.Repeat(`\tif err != nil {\n\t\treturn \"no\"\n\t}\n`, 100)
	f, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	defer f.Close()
	w := bufio.NewWriter(f)
	fmt.Fprintln(w, format[0])
	for ; size > 0; calls++ {
		n, _ := fmt.Fprintf(w, format[1]+"\n"+format[2]+"\n", fmt.Sprintf(commands[calls%len(commands)], calls), output[:len(output)/100*(calls%100)])
		size -= n
	}
	if err := w.Flush(); err != nil {
		b.Fatal(err)
	}
	return calls
}
