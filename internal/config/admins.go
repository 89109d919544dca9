package config

// Admins is what admins may do with other people's accounts.
type Admins struct {
	// ReadConversations also governs impersonation, which shows all of them.
	ReadConversations     bool     `toml:"read_conversations"`
	ImpersonationLifetime Duration `toml:"impersonation_lifetime"`
}
