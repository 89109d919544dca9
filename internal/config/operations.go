package config

import "time"

// Telemetry says where metrics and traces go. By default neither goes anywhere.
type Telemetry struct {
	MetricsListen string  `toml:"metrics_listen"`
	OTLPEndpoint  string  `toml:"otlp_endpoint"`
	TraceRatio    float64 `toml:"trace_ratio"`
}

// Retention is how long rows are kept. Zero keeps them for good.
type Retention struct {
	Events        Duration `toml:"events"`
	AuditLog      Duration `toml:"audit_log"`
	Conversations Duration `toml:"conversations"`
}

func (r *report) checkTelemetry(telemetry *Telemetry) {
	if telemetry.MetricsListen != "" {
		r.hostAndPort("telemetry.metrics_listen", telemetry.MetricsListen, "127.0.0.1:9464")
	}
	if telemetry.OTLPEndpoint != "" {
		if parsed := r.httpURL("telemetry.otlp_endpoint", &telemetry.OTLPEndpoint); parsed != nil && parsed.Path != "" {
			r.fail("telemetry.otlp_endpoint", "must be the collector's gRPC address, with no path, such as \"http://127.0.0.1:4317\"")
		}
	}
	if !(telemetry.TraceRatio >= 0 && telemetry.TraceRatio <= 1) {
		r.fail("telemetry.trace_ratio", "must be from 0 to 1")
	}
}

// checkRetention has floors, since "6m" would mean minutes to the parser and months to its writer.
func (r *report) checkRetention(retention Retention) {
	r.atLeast("retention.events", retention.Events, time.Hour)
	for key, age := range map[string]Duration{"retention.audit_log": retention.AuditLog, "retention.conversations": retention.Conversations} {
		if age.Duration != 0 && age.Duration < 48*time.Hour {
			r.fail(key, `must be at least "2d", or "0" to keep everything. "m" stands for minutes: write months in days`)
		}
	}
}
