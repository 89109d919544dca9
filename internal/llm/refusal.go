package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const maxErrorBytes = 64 << 10

// refusal reads a response that is not a success.
func refusal(response *http.Response) *Error {
	if response.StatusCode/100 == 3 {
		target := "another address"
		if location, err := response.Location(); err == nil {
			target = location.Scheme + "://" + location.Host + location.Path
		}
		return &Error{Code: CodeProvider, Message: fmt.Sprintf("The provider redirects to %s, where the key is not sent. Correct the base URL.", target)}
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes)) // The status says enough without it.
	failure := classify(response.StatusCode, parseError(body))
	failure.retryAfter = retryAfter(response.Header)
	return failure
}

func retryAfter(header http.Header) time.Duration {
	const longest = 30 * 24 * time.Hour
	scaled := func(value float64, unit time.Duration) time.Duration {
		return time.Duration(min(value*float64(unit), float64(longest)))
	}
	if milliseconds, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && milliseconds > 0 {
		return scaled(milliseconds, time.Millisecond)
	}
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil && seconds > 0 {
		return scaled(seconds, time.Second)
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}

// reportedError is a provider's own account of a failure.
type reportedError struct {
	message string
	// labels are its textual codes and types.
	labels string
	status int
}

func parseError(body []byte) reportedError {
	var reported reportedError
	var parsed any
	if body = bytes.TrimSpace(body); json.Unmarshal(body, &parsed) == nil {
		reported.collect(parsed)
	} else if len(body) > 0 && !bytes.ContainsAny(body[:1], "<{[") {
		reported.message = string(body)
	}
	return reported
}

// collect finds the error, however deep the provider has wrapped it. The innermost message says most.
func (r *reportedError) collect(value any) {
	switch value := value.(type) {
	case string:
		r.message = cmp.Or(value, r.message)
	case []any:
		if len(value) > 0 {
			r.collect(value[0])
		}
	case map[string]any:
		for _, key := range []string{"code", "type", "status", "status_code"} {
			if status, ok := value[key].(float64); ok && status >= 400 && status < 600 {
				r.status = int(status)
			} else if label, ok := value[key].(string); ok {
				r.labels += " " + label
			}
		}
		for _, key := range []string{"choices", "x_groq", "detail", "error", "msg", "message", "metadata"} {
			r.collect(value[key])
		}
		// OpenRouter passes on the error of the provider behind it as text.
		if raw, ok := value["raw"].(string); ok {
			r.message = cmp.Or(parseError([]byte(raw)).message, r.message)
		}
	}
}

// Providers share no codes for these, so their words decide.
var (
	saysOverflow = regexp.MustCompile(`context_length_exceeded|exceed_context_size|maximum context length|reduce the length|` +
		`input token count|prompt is too long|exceeds? (the )?(available |model's )?context|maximum model length`)
	saysQuota       = regexp.MustCompile(`insufficient_quota|insufficient (balance|credits)|credit balance|billing_hard_limit`)
	saysFiltered    = regexp.MustCompile(`content_filter|content_policy|content management policy|requires moderation`)
	saysBadKey      = regexp.MustCompile(`invalid_api_key|authentication_error|api key not valid|valid api key|(invalid|incorrect) api key`)
	saysRateLimited = regexp.MustCompile(`rate_limit|resource_exhausted`)
)

// classify sorts a failure by what the user can do about it. The status is 0 for an error inside a successful response.
func classify(status int, reported reportedError) *Error {
	status = cmp.Or(status, reported.status)
	words := strings.ToLower(reported.labels + " " + reported.message)
	var failure Error
	switch {
	case status == http.StatusPaymentRequired || saysQuota.MatchString(words):
		failure = Error{Code: CodeQuota, Message: "The account at the provider is out of credit"}
	case status == http.StatusTooManyRequests || (status == 0 && saysRateLimited.MatchString(words)):
		failure = Error{Code: CodeRateLimited, Message: "The provider is limiting requests", transient: true}
	case status == http.StatusRequestEntityTooLarge || saysOverflow.MatchString(words):
		failure = Error{Code: CodeContextOverflow, Message: "The conversation is too long for this model"}
	case saysFiltered.MatchString(words):
		failure = Error{Code: CodeContentFiltered, Message: "The provider's content filter refused the request"}
	case status == http.StatusUnauthorized || status == http.StatusForbidden || saysBadKey.MatchString(words):
		failure = Error{Code: CodeAuth, Message: "The provider did not accept the API key"}
	case status == 0:
		failure = Error{Code: CodeProvider, Message: "The provider reported an error", transient: !strings.Contains(words, "invalid_request")}
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		failure = Error{Code: CodeProvider, Message: fmt.Sprintf("The base URL or the model's id may be wrong, since the provider answered %d", status)}
	default:
		transient := status == http.StatusRequestTimeout || status == http.StatusConflict || status >= http.StatusInternalServerError
		failure = Error{Code: CodeProvider, Message: fmt.Sprintf("The provider answered %d", status), transient: transient}
	}
	if reported.message == "" {
		failure.Message += "."
	} else {
		failure.Message += ": " + reported.message
	}
	return &failure
}
