package session

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// claimLife is long enough for the user to answer a host's prompt about the call.
const claimLife = 2 * time.Minute

// Offer notes that a conversation is about to make the MCP call that key
// identifies. Most hosts tell their hooks which conversation a call is from but
// not their MCP servers, so the server has to [Store.Claim] it.
func (s Store) Offer(key, conversation string) error {
	dir := filepath.Join(s.Dir, "claims")
	s.offers(key)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return unwritable(err)
	}
	// A name of its own, because a conversation can make the same call twice at once.
	f, err := os.CreateTemp(dir, key+".")
	if err != nil {
		return unwritable(err)
	}
	_, err = f.WriteString(conversation)
	return errors.Join(err, f.Close())
}

// Claim returns the conversation that offered key, or "" if none did.
func (s Store) Claim(key string) (string, error) {
	var conversation string
	offers := s.offers(key)
	for _, path := range offers {
		id, _ := os.ReadFile(path) // empty if another server has just claimed it
		if len(id) == 0 {
			continue
		}
		if conversation != "" && conversation != string(id) {
			for _, path := range offers {
				_ = remove(path) // what is left expires
			}
			return "", errors.New("two conversations made this call at the same moment, " +
				"so pmode cannot tell which this is: call it again")
		}
		conversation = string(id)
	}
	for _, path := range offers {
		if os.Remove(path) == nil {
			break
		}
	}
	return conversation, nil
}

// offers returns the live offers of key, and removes all that have expired.
func (s Store) offers(key string) []string {
	dir := filepath.Join(s.Dir, "claims")
	entries, _ := os.ReadDir(dir) // a missing folder holds nothing
	var live []string
	for _, e := range entries {
		path := filepath.Join(dir, e.Name())
		if info, err := e.Info(); err != nil || time.Since(info.ModTime()) > claimLife {
			_ = remove(path) // the next call tries again
		} else if strings.HasPrefix(e.Name(), key+".") {
			live = append(live, path)
		}
	}
	return live
}
