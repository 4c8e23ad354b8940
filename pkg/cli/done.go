package cli

import (
	"github.com/spf13/cobra"

	"github.com/pmode/pmode/pkg/internal/agent"
)

func newDoneCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "done",
		Short:             "Stop auto mode's follow-ups",
		Long:              "Stop telling the agent to continue, until auto mode is chosen again. The mode stays as it is.",
		Example:           "  pmode done",
		Args:              argCount(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return a.do(cmd.Context(), agent.Done) },
	}
}
