package config

import (
	"net/netip"
	"time"
)

// Duration is a length of time, written as "90s" or "12h".
type Duration struct{ time.Duration }

// Prefix is an IP address or a CIDR range.
type Prefix struct{ netip.Prefix }
