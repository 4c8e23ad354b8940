package ui

import (
	"context"

	"charm.land/huh/v2"

	"github.com/pmode/pmode/pkg/internal/text"
)

// Pick lets the user change which of the options are chosen, in a list that scrolls.
func (t Terminal) Pick(ctx context.Context, title string, options []Option, chosen []string) ([]string, error) {
	const frame = 4 // rows for the title and the keys
	_, rows := size(t.Out)
	err := t.run(ctx, huh.NewMultiSelect[string]().
		Title(text.Line(title)).
		Options(huhOptions(options)...).
		Height(min(len(options), max(rows-2*frame, frame))+1).
		Value(&chosen))
	return chosen, err
}
