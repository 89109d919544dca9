package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"planchat/internal/account"
	"planchat/internal/totp"
)

func userAddCommand(flags *flags) *cobra.Command {
	var newUser account.NewUser
	cmd := &cobra.Command{
		Use:   "add EMAIL",
		Short: "Create an account, and print a one-time link that sets its password",
		Args:  oneEmail,
		RunE: flags.withDatabase(func(ctx context.Context, s session, args []string) error {
			newUser.Email = args[0]
			user, err := s.accounts().Create(ctx, newUser)
			if err != nil {
				return err
			}
			if !s.cfg.Auth.Passwords {
				fmt.Fprintf(os.Stderr, "%s can now sign in through a provider that has verified this address.\n", user.Email)
				return nil
			}
			return s.printPasswordLink(ctx, user)
		}),
	}
	cmd.Flags().BoolVar(&newUser.Admin, "admin", false, "make the user an admin")
	cmd.Flags().StringVar(&newUser.Name, "name", "", "the `name` to show")
	return cmd
}

func userResetCommand(flags *flags) *cobra.Command {
	var forgetAuthenticator bool
	cmd := &cobra.Command{
		Use:   "reset EMAIL",
		Short: "Print a new one-time link that sets an account's password",
		Args:  oneEmail,
		RunE: flags.withDatabase(func(ctx context.Context, s session, args []string) error {
			user, err := s.user(ctx, args[0])
			if err != nil {
				return err
			}
			if forgetAuthenticator {
				if err := totp.Forget(ctx, s.db, user.ID); err != nil || !s.cfg.Auth.Passwords {
					return err
				}
			}
			return s.printPasswordLink(ctx, user)
		}),
	}
	cmd.Flags().BoolVar(&forgetAuthenticator, "forget-authenticator", false, "also remove the account's authenticator app and backup codes")
	return cmd
}

func tokenCreateCommand(flags *flags) *cobra.Command {
	var name, scope string
	cmd := &cobra.Command{
		Use:   "create EMAIL",
		Short: "Create an API token for an account, and print nothing but the token",
		Args:  oneEmail,
		PreRunE: func(*cobra.Command, []string) error {
			if s := account.Scope(scope); s != account.ScopeAPI && s != account.ScopeMCP {
				return fmt.Errorf("--scope must be api or mcp, not %q", scope)
			}
			return nil
		},
		RunE: flags.withDatabase(func(ctx context.Context, s session, args []string) error {
			user, err := s.user(ctx, args[0])
			if err != nil {
				return err
			}
			_, secret, err := s.accounts().CreateToken(ctx, user.ID, name, account.Scope(scope))
			if err != nil {
				return err
			}
			_, err = fmt.Println(secret)
			return err
		}),
	}
	cmd.Flags().StringVar(&name, "name", "Command line", "the `name` in the user's list of tokens")
	cmd.Flags().StringVar(&scope, "scope", string(account.ScopeAPI), "api, or mcp for the MCP endpoints alone")
	return cmd
}

func oneEmail(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("give one email address: %s", cmd.UseLine())
	}
	return nil
}

func (s session) accounts() *account.Store { return account.NewStore(s.db, account.Options{}) }

func (s session) user(ctx context.Context, email string) (account.User, error) {
	user, err := s.accounts().ByEmail(ctx, email)
	if err != nil {
		return user, fmt.Errorf("find %s: %w", email, err)
	}
	return user, nil
}

// printPasswordLink leaves the link alone on standard output, for scripts.
func (s session) printPasswordLink(ctx context.Context, user account.User) error {
	if !s.cfg.Auth.Passwords {
		return account.ErrPasswordsOff
	}
	link, err := s.accounts().PasswordLink(ctx, externalURL(s.cfg), user.ID)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "%s can set a password with this one-time link:\n", user.Email)
	_, err = fmt.Println(link)
	return err
}
