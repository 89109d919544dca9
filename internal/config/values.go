package config

import (
	"errors"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Duration is a length of time, written as "90s", "12h" or "7d".
type Duration struct{ time.Duration }

var leadingDays = regexp.MustCompile(`^(\d+(?:\.\d+)?)d(\d.*)?$`)

// UnmarshalText reads Go's notation, which days may precede.
func (d *Duration) UnmarshalText(text []byte) error {
	written := strings.ReplaceAll(string(text), " ", "")
	if match := leadingDays.FindStringSubmatch(written); match != nil {
		days, _ := strconv.ParseFloat(match[1], 64) // Too many digits give infinity, which is refused below.
		written = strconv.FormatFloat(days*24, 'f', -1, 64) + "h" + match[2]
	}
	length, err := time.ParseDuration(written)
	if err != nil {
		return errors.New(`must be a length of time such as "90s", "12h" or "7d"`)
	}
	d.Duration = length
	return nil
}

// Prefix is an IP address or a CIDR range.
type Prefix struct{ netip.Prefix }

// UnmarshalText reads a range, or an address as the range that holds it alone.
func (p *Prefix) UnmarshalText(text []byte) error {
	if address, err := netip.ParseAddr(string(text)); err == nil {
		p.Prefix = netip.PrefixFrom(address.Unmap(), address.Unmap().BitLen())
		return nil
	}
	prefix, err := netip.ParsePrefix(string(text))
	if err != nil {
		return errors.New(`must be an IP address or a range such as "10.0.0.0/8"`)
	}
	p.Prefix = prefix.Masked()
	return nil
}
