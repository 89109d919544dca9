package llm

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strings"
	"syscall"
	"time"

	"planchat/internal/cleantext"
	"planchat/internal/problem"
)

// The codes of an [Error].
const (
	CodeAuth            = "provider_auth"
	CodeRateLimited     = "provider_rate_limited"
	CodeQuota           = "provider_quota"
	CodeUnreachable     = "provider_unreachable"
	CodeSilent          = "provider_silent"
	CodeProvider        = "provider_error"
	CodeContextOverflow = "context_overflow"
	CodeContentFiltered = "content_filtered"
)

// Error is a failed call.
type Error struct {
	Code string
	// Message is fit for users, has the provider's words where there are any, and never holds the key.
	Message string
	// Retryable is set when the stream broke off after it began. The client has already retried anything else worth it.
	Retryable bool

	transient  bool
	retryAfter time.Duration
}

func (e *Error) Error() string { return e.Message }

const (
	maxMessageLength = 600
	// minSecretLength keeps a placeholder key such as "none" from blanking out ordinary words.
	minSecretLength = 6
)

// fitForUsers removes the secrets that a provider may echo, before shortening could cut one in half.
func (c *Client) fitForUsers(failure *Error) *Error {
	message := cleantext.Clean(failure.Message)
	secrets := []string{c.APIKey}
	for _, value := range c.Headers {
		secrets = append(secrets, value, value[strings.LastIndexByte(value, ' ')+1:])
	}
	for _, secret := range secrets {
		if len(secret) >= minSecretLength {
			message = strings.ReplaceAll(message, secret, "[hidden]")
		}
	}
	failure.Message = cleantext.Shorten(cleantext.Line(message), maxMessageLength)
	if failure.retryAfter > maxRetryAfter {
		failure.Message += fmt.Sprintf(" Try again in %s.", inWords(failure.retryAfter))
	}
	return failure
}

func inWords(duration time.Duration) string {
	switch {
	case duration >= 2*time.Hour:
		return fmt.Sprintf("%.0f hours", duration.Hours())
	case duration >= 2*time.Minute:
		return fmt.Sprintf("%.0f minutes", duration.Minutes())
	default:
		return fmt.Sprintf("%.3g seconds", duration.Seconds())
	}
}

// unreachable names the cause without the addresses in err, which only the operator should know.
func unreachable(err error) *Error {
	failure := &Error{Code: CodeUnreachable}
	if refused, ok := problem.As(err); ok {
		failure.Message = refused.Message
	} else if dns, ok := errors.AsType[*net.DNSError](err); ok {
		failure.Message, failure.transient = "The provider's host name could not be found.", !dns.IsNotFound
	} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		failure.Message = "The provider's TLS certificate is not trusted."
	} else if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		failure.Message = "The provider does not speak https at this address."
	} else if errors.Is(err, syscall.ECONNREFUSED) {
		failure.Message, failure.transient = "The provider refused the connection. Is it running?", true
	} else {
		failure.Message, failure.transient = "The connection to the provider failed.", true
	}
	return failure
}

func brokenOff() *Error {
	return &Error{Code: CodeUnreachable, Message: "The provider broke off before the end of the answer.", transient: true}
}

func tooLarge() *Error {
	return &Error{Code: CodeProvider, Message: fmt.Sprintf("The provider sent more than %d MiB in one piece.", maxEventBytes>>20)}
}

func notAnAPI() *Error {
	return &Error{Code: CodeProvider, Message: "The address does not answer like an OpenAI-compatible API. Check the base URL, which often ends in /v1."}
}

func unreadable(data []byte) *Error {
	if reported := parseError(data); reported.message != "" {
		return classify(0, reported)
	}
	return &Error{Code: CodeProvider, Message: "The provider sent a part of the answer that could not be read.", transient: true}
}
