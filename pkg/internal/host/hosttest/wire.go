//go:build hosts

package hosttest

import (
	"encoding/json"
	"fmt"
	"io"
)

// sendData writes a server-sent event that has no name.
func sendData(w io.Writer, data Object) { fmt.Fprintf(w, "data: %s\n\n", encode(data)) }

// sendEvent writes a server-sent event whose name is repeated as its data's type.
func sendEvent(w io.Writer, name string, data Object) {
	data["type"] = name
	fmt.Fprintf(w, "event: %s\n", name)
	sendData(w, data)
}

// encode returns v as JSON. Only a mistake in a test can make that fail.
func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}
