// Package mailbox receives mail in a test, by SMTP or through a stand-in for Postmark's API.
package mailbox

import (
	"regexp"
	"sync"
	"testing"
	"time"

	"planchat/internal/apptest/apiclient"
)

// Sender is whom the servers accept mail from.
const Sender = "Our Chat <chat@example.com>"

// Mail is what arrived, decoded.
type Mail struct{ From, To, Subject, Text, HTML string }

var linkLine = regexp.MustCompile(`(?m)^https?://\S+`)

// Link returns the address that the plain text leads to.
func (m Mail) Link() string { return linkLine.FindString(m.Text) }

// Mailbox holds the mail of all recipients.
type Mailbox struct {
	t testing.TB

	mu       sync.Mutex // guards the maps, not their channels
	inboxes  map[string]chan Mail
	refusals map[string]chan int
}

// New returns an empty mailbox, with no server yet.
func New(t testing.TB) *Mailbox {
	return &Mailbox{t: t, inboxes: map[string]chan Mail{}, refusals: map[string]chan int{}}
}

func queueOf[T any](b *Mailbox, queues map[string]chan T, address string) chan T {
	b.mu.Lock()
	defer b.mu.Unlock()
	if queues[address] == nil {
		queues[address] = make(chan T, 100)
	}
	return queues[address]
}

// Next waits for the oldest unread mail to an address.
func (b *Mailbox) Next(address string) (mail Mail) {
	b.t.Helper()
	select {
	case mail = <-queueOf(b, b.inboxes, address):
	case <-time.After(apiclient.Patience):
		b.t.Fatalf("gave up waiting for mail to %s", address)
	}
	return mail
}

// Unread counts the mails to an address that [Mailbox.Next] has yet to return.
func (b *Mailbox) Unread(address string) int { return len(queueOf(b, b.inboxes, address)) }

// RefuseNext has the server answer the next mail to an address with an SMTP or HTTP status.
func (b *Mailbox) RefuseNext(address string, status int) { queueOf(b, b.refusals, address) <- status }

// receive returns the status to refuse a mail with, or keeps it and returns 0.
func (b *Mailbox) receive(mail Mail) int {
	select {
	case status := <-queueOf(b, b.refusals, mail.To):
		return status
	default:
		queueOf(b, b.inboxes, mail.To) <- mail
		return 0
	}
}
