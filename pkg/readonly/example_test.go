package readonly_test

import (
	"fmt"

	"github.com/pmode/pmode/pkg/readonly"
)

func ExampleCheck() {
	for _, command := range []string{"git log | head", "ls > files.txt", "./build.sh"} {
		fmt.Println(readonly.Check(command, readonly.Options{}).Verdict)
	}
	// Output:
	// read-only
	// mutating
	// unknown
}

func ExamplePart() {
	command := "git status && sort -o names.txt names.txt"
	for _, part := range readonly.Check(command, readonly.Options{}).Parts {
		fmt.Printf("%s: %s %q\n", command[part.Start:part.End], part.Verdict, command[part.Word.Start:part.Word.End])
	}
	// Output:
	// git status: read-only ""
	// sort -o names.txt names.txt: mutating "-o"
}

func ExampleOptions() {
	opts := readonly.Options{NetworkReads: readonly.NoNetwork, ReadOnlyCommands: []string{"go test *"}}
	for _, command := range []string{"go test ./... | tail", "go test > log.txt", "gh pr view 1"} {
		result := readonly.Check(command, opts)
		fmt.Println(result.Verdict, result.ReadOnly)
	}
	// Output:
	// read-only true
	// mutating false
	// network-read false
}
