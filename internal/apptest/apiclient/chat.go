package apiclient

import "net/http"

// Conversation is a conversation as the API describes it.
type Conversation struct {
	ID, Title, Status, Model string
	LeafID                   string `json:"leaf_id"`
	Unread                   bool
}

// Message is a message as the API describes it.
type Message struct {
	ID, Role, Status, Model string
	ParentID                string   `json:"parent_id"`
	SiblingIDs              []string `json:"sibling_ids"`
	Attempt                 int
	Parts                   []Part
	Error                   struct{ Code, Message string }
	Usage                   struct {
		InputTokens  int `json:"input_tokens"`
		OutputTokens int `json:"output_tokens"`
		Cost         float64
		Estimated    bool
	}
}

// Part is one part of a message.
type Part struct {
	Type, Text string
	Call       *Call
	Sender     *Sender
	File       *File
	Sources    []Source
}

// Text joins the message's text parts.
func (m Message) Text() string { return textOf(m.Parts) }

func textOf(parts []Part) (text string) {
	for _, part := range parts {
		if part.Type == "text" {
			text += part.Text
		}
	}
	return text
}

// Accepted is the answer to a message.
type Accepted struct {
	ID      string
	ReplyID string `json:"reply_id"`
}

// Chat is one conversation of a client.
type Chat struct {
	Client *Client
	ID     string
	// Path is the conversation's path under /api/v1.
	Path string
}

// NewChat starts a conversation.
func (c *Client) NewChat() Chat {
	c.T.Helper()
	var created Conversation
	c.Must(http.MethodPost, "/conversations", JSON{}, &created)
	return c.Chat(created.ID)
}

// Chat returns a conversation that exists.
func (c *Client) Chat(id string) Chat { return Chat{c, id, "/conversations/" + id} }

// Send sends a message, with any further fields.
func (c Chat) Send(text string, fields ...JSON) Accepted {
	c.Client.T.Helper()
	return c.ask("/messages", append(fields, JSON{"text": text}))
}

// Edit sends another version of a message.
func (c Chat) Edit(messageID, text string, fields ...JSON) Accepted {
	c.Client.T.Helper()
	return c.ask("/messages/"+messageID+"/edit", append(fields, JSON{"text": text}))
}

// Regenerate asks for another version of a reply.
func (c Chat) Regenerate(replyID string, fields ...JSON) Accepted {
	c.Client.T.Helper()
	return c.ask("/messages/"+replyID+"/regenerate", fields)
}

func (c Chat) ask(path string, fields []JSON) (accepted Accepted) {
	c.Client.T.Helper()
	c.Client.Must(http.MethodPost, c.Path+path, merged(fields), &accepted)
	return accepted
}

// Get reads the conversation.
func (c Chat) Get() Conversation {
	c.Client.T.Helper()
	return Get[Conversation](c.Client, c.Path)
}

// Update changes the conversation.
func (c Chat) Update(change JSON) (updated Conversation) {
	c.Client.T.Helper()
	c.Client.Must(http.MethodPatch, c.Path, change, &updated)
	return updated
}

// Messages reads the newest page of the active branch.
func (c Chat) Messages() []Message {
	c.Client.T.Helper()
	return Get[List[Message]](c.Client, c.Path+"/messages").Items
}

// Texts is the text of each of [Chat.Messages].
func (c Chat) Texts() (texts []string) {
	c.Client.T.Helper()
	for _, message := range c.Messages() {
		texts = append(texts, message.Text())
	}
	return texts
}

// Stop stops the conversation's replies.
func (c Chat) Stop() {
	c.Client.T.Helper()
	c.Client.Must(http.MethodPost, c.Path+"/stop", nil, nil)
}
