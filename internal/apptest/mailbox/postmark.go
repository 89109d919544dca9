package mailbox

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/mail"
	"slices"

	"github.com/google/uuid"

	"planchat/internal/config"
)

// PostmarkToken is the only one that the stand-in for Postmark accepts.
const PostmarkToken = "postmark-server-token" //nolint:gosec // It opens only this stand-in.

const postmarkStream = "outbound"

// ServePostmark starts a stand-in for Postmark's API, and returns the settings for it.
// It knows one sender and one stream, and refusing with 422 means that the recipient is inactive.
func (b *Mailbox) ServePostmark() config.Mail {
	routes := http.NewServeMux()
	routes.HandleFunc("POST /email", func(w http.ResponseWriter, r *http.Request) {
		status, code, message := b.postEmail(r)
		answer := map[string]any{"ErrorCode": code, "Message": message}
		if status == http.StatusOK {
			answer["MessageID"] = uuid.NewString()
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(answer) // The client reports what it missed.
	})
	server := httptest.NewServer(routes)
	b.t.Cleanup(server.Close)
	return config.Mail{From: Sender, PostmarkURL: server.URL, PostmarkStream: postmarkStream}
}

func (b *Mailbox) postEmail(r *http.Request) (status, code int, message string) {
	const refused = http.StatusUnprocessableEntity
	if r.Header.Get("X-Postmark-Server-Token") != PostmarkToken {
		return http.StatusUnauthorized, 10, "The server token is not valid."
	}
	if r.Header.Get("Accept") != "application/json" || r.Header.Get("Content-Type") != "application/json" {
		return refused, 409, "Accept and Content-Type must be application/json."
	}
	var email struct {
		From, To, Subject, TextBody, MessageStream, TrackLinks string
		HTML                                                   string `json:"HtmlBody"`
		TrackOpens                                             bool
	}
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&email); err != nil {
		return refused, 402, err.Error()
	}
	_, badRecipient := mail.ParseAddressList(email.To)
	switch {
	case email.From != Sender:
		return refused, 400, "The sender has no signature."
	case badRecipient != nil || email.TextBody+email.HTML == "":
		return refused, 300, "A recipient and a body are needed."
	case !slices.Contains([]string{"", "None", "HtmlAndText", "HtmlOnly", "TextOnly"}, email.TrackLinks):
		return refused, 403, "TrackLinks is not valid."
	case email.MessageStream != "" && email.MessageStream != postmarkStream:
		return refused, 1235, "There is no such stream."
	}
	switch status := b.receive(Mail{email.From, email.To, email.Subject, email.TextBody, email.HTML}); status {
	case 0:
		return http.StatusOK, 0, "OK"
	case refused:
		return refused, 406, "The recipient is inactive."
	default:
		return status, 0, http.StatusText(status)
	}
}
