package config

import "net/url"

// Pings is how calls for staff are limited and passed on.
type Pings struct {
	Mail           bool `toml:"mail"`
	PerUserPerHour int  `toml:"per_user_per_hour"`
	// AlertsPerHour is how many pings of all users together go out by mail and webhook.
	AlertsPerHour int `toml:"alerts_per_hour"`
}

func (r *report) checkPings(pings Pings, webhook string) {
	if pings.PerUserPerHour < 1 {
		r.fail("pings.per_user_per_hour", "must be at least 1")
	}
	if pings.AlertsPerHour < 1 {
		r.fail("pings.alerts_per_hour", "must be at least 1")
	}
	if address, err := url.Parse(webhook); webhook != "" && (err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http") {
		r.fail("secrets.ping_webhook_url", "must be an address that starts with https:// or http://")
	}
}
