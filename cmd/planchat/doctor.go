package main

import (
	"os"

	"github.com/spf13/cobra"

	"planchat/cmd/planchat/doctor"
)

func doctorCommand(flags *flags) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the config, database, Temporal, storage, providers, mail and sign-in, and say how to mend each",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := flags.load()
			cfg.Auth.ExternalURL = externalURL(cfg)
			return doctor.Examine(cmd.Context(), os.Stdout, cfg, err)
		},
	}
}
