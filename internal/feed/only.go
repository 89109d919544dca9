package feed

import (
	"github.com/google/uuid"

	"planchat/internal/event"
	"planchat/internal/stream"
)

// Only passes on to client what a feed says of one conversation, or of one worker's transcript.
// The events lose their ids, so a client that reconnects loads the messages again.
func Only(conversationID uuid.UUID, client Client) Client { return only{client, conversationID} }

type only struct {
	Client
	conversationID uuid.UUID
}

func (o only) Send(_ *int64, eventType event.Type, data any) {
	if eventType == Ready || eventType == Resync || o.concerns(data) {
		o.Client.Send(nil, eventType, data)
	}
}

func (o only) concerns(data any) bool {
	switch data := data.(type) {
	case stream.Delta:
		return data.ConversationID == o.conversationID
	case MessageUpdatedEvent:
		return data.ConversationID == o.conversationID
	case MessageFinishedEvent:
		return data.ConversationID == o.conversationID
	case ConversationUpdatedEvent:
		return data.ConversationID == o.conversationID
	case ConversationDeletedEvent:
		return data.ConversationID == o.conversationID
	default:
		return false
	}
}
