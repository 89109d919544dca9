// Package translation has a model translate a text in one request, or a whole document in parts.
//
// Of a text, nothing is stored but the tokens that it took. A document is stored until its user deletes it,
// and each part that has been translated survives a crash. Another user's document is never found.
package translation

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"planchat/internal/budget"
	"planchat/internal/cleantext"
	"planchat/internal/database"
	"planchat/internal/file"
	"planchat/internal/llm"
	"planchat/internal/outbox"
	"planchat/internal/problem"
	"planchat/internal/provider"
	"planchat/internal/usage"
)

// maxTextLength is in characters.
const maxTextLength = 5000

var (
	errNoText      = problem.New(problem.Invalid, "translation_empty", "There is nothing to translate.")
	errTextTooLong = problem.New(problem.TooLarge, "translation_too_long", "A text can have %d characters. Translate a longer one as a document.", maxTextLength)
	errNoVision    = problem.New(problem.Invalid, "model_without_vision", "This model can't read images. Choose one with vision.")
	errNoImage     = problem.New(problem.Invalid, "not_an_image", "This file is not an image.")
	errEmptyAnswer = problem.New(problem.Upstream, "empty_answer", "The model ended without an answer.")
)

// Translator translates texts, and keeps documents.
type Translator struct {
	DB      *database.DB
	Outbox  *outbox.Outbox
	Models  *provider.Registry
	Budgets *budget.Budgets
	Files   *file.Store
}

// TextToTranslate is a text, an image with text in it, or both.
type TextToTranslate struct {
	Job
	Text    string    `json:"text,omitempty" doc:"Up to 5,000 characters."`
	ImageID uuid.UUID `json:"image_id,omitempty" format:"uuid" doc:"An uploaded image, for a model with vision."`
}

// TranslatedText is the model's answer.
type TranslatedText struct {
	Text      string `json:"text"`
	Truncated bool   `json:"truncated" doc:"The model reached its output limit before the end."`
}

// Text translates a text. Ending ctx ends the model's call.
func (t *Translator) Text(ctx context.Context, userID uuid.UUID, in TextToTranslate) (TranslatedText, error) {
	message := llm.Message{Role: llm.RoleUser, Text: strings.TrimSpace(cleantext.Clean(in.Text))}
	switch {
	case message.Text == "" && in.ImageID == uuid.Nil:
		return TranslatedText{}, errNoText
	case utf8.RuneCountInString(message.Text) > maxTextLength:
		return TranslatedText{}, errTextTooLong
	}
	c, err := t.callerFor(ctx, userID, in.Job)
	if err == nil && in.ImageID != uuid.Nil {
		message.Images, err = c.image(ctx, in.ImageID)
	}
	if err != nil {
		return TranslatedText{}, err
	}
	translated, err := c.ask(ctx, message)
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		err = problem.New(problem.Upstream, failure.Code, "%s", failure.Message)
	}
	return translated, err
}

// SourceText returns the text of one of the user's files, without the numbers of its pages.
func (t *Translator) SourceText(ctx context.Context, userID, fileID uuid.UUID) (string, error) {
	document, err := t.Files.Text(ctx, userID, fileID)
	pages := make([]string, len(document.Pages))
	for i, page := range document.Pages {
		pages[i] = strings.TrimSpace(page.Text)
	}
	return strings.Join(pages, "\n\n"), err
}

// caller makes the model calls of one job.
type caller struct {
	*Translator
	userID uuid.UUID
	job    Job
	model  provider.Model
}

func (t *Translator) callerFor(ctx context.Context, userID uuid.UUID, job Job) (c caller, err error) {
	c = caller{Translator: t, userID: userID}
	if c.job, err = job.checked(); err == nil {
		c.model, err = t.Models.Resolve(ctx, userID, job.Model)
	}
	return c, err
}

func (c caller) image(ctx context.Context, id uuid.UUID) ([]llm.Image, error) {
	image, err := c.Files.Get(ctx, c.userID, id)
	switch {
	case err != nil:
		return nil, err
	case image.Kind != file.Image:
		return nil, errNoImage
	case !c.model.Vision:
		return nil, errNoVision
	}
	_, content, err := c.Files.Content(ctx, c.userID, id)
	return []llm.Image{{MediaType: image.MediaType, Data: content}}, err
}

// ask makes one call, if the user's budget allows it.
func (c caller) ask(ctx context.Context, message llm.Message) (TranslatedText, error) {
	if err := c.Budgets.Check(ctx, c.userID); err != nil {
		return TranslatedText{}, err
	}
	call := usage.Call{ID: uuid.New(), UserID: c.userID, Purpose: usage.Translation, Model: c.model.Ref}
	request := llm.Request{Messages: []llm.Message{{Role: llm.RoleSystem, Text: c.job.prompt()}, message}}
	response, err := call.Stream(ctx, c.DB, c.model, request, func(llm.Delta) {})
	translated := TranslatedText{strings.TrimSpace(response.Text), response.Truncated}
	if err == nil && translated.Text == "" && !translated.Truncated {
		err = errEmptyAnswer
	}
	return translated, err
}
