package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"planchat/internal/scripted"
	"planchat/internal/wake"
)

const handbookName = "Handbook"

var (
	readHandbook  = play(searchHandbook, citeHandbook)
	firstPassage  = regexp.MustCompile(`^\[(\d+)\] handbook`)
	errNotStarted = errors.New("planchat does not answer yet")
)

func searchHandbook(s scene) scripted.Reply {
	return scripted.Call("search_knowledge", asJSON(object{"query": s.text("handbook-query", nil)}))
}

func citeHandbook(s scene) scripted.Reply {
	if found := firstPassage.FindStringSubmatch(s.lastResult()); found != nil {
		return s.say("handbook-answer", found[1])
	}
	return s.say("handbook-missing", nil)
}

func offersKnowledge(req scripted.Request) bool {
	return slices.ContainsFunc(req.Tools, func(tool scripted.Tool) bool { return tool.Name == "search_knowledge" })
}

// askHandbook tells a visitor who has chosen no base how to.
func askHandbook(s scene) scripted.Reply {
	if s.hasTools && !s.hasKnowledge {
		return s.say("handbook-missing", nil)
	}
	return readHandbook(s)
}

// keepHandbook gives the demo's user a knowledge base once planchat is up, unless they have one.
func keepHandbook(ctx context.Context, root string) {
	err := errNotStarted
	for errors.Is(err, errNotStarted) && wake.After(ctx, 300*time.Millisecond) {
		err = addHandbook(ctx, root+"/api/v1")
	}
	if err != nil && ctx.Err() == nil {
		slog.WarnContext(ctx, "could not add the demo's knowledge base", "error", err)
	}
}

func addHandbook(ctx context.Context, api string) error {
	var bases struct{ Items []any }
	if err := request(ctx, http.MethodGet, api+"/knowledge-bases", "", "", &bases); err != nil || len(bases.Items) > 0 {
		return err
	}
	var base, file struct{ ID string }
	if err := request(ctx, http.MethodPost, api+"/knowledge-bases", "application/json", asJSON(object{"name": handbookName}), &base); err != nil {
		return err
	}
	for _, language := range []string{"en", "de"} {
		var body strings.Builder
		form := multipart.NewWriter(&body)
		field, _ := form.CreateFormFile("file", "handbook."+language+".md") // A builder takes every write.
		_, err := io.WriteString(field, scene{language: language}.text("handbook", nil))
		if err := errors.Join(err, form.Close()); err != nil {
			return err
		}
		if err := request(ctx, http.MethodPost, api+"/files", form.FormDataContentType(), body.String(), &file); err != nil {
			return err
		}
		err = request(ctx, http.MethodPost, api+"/knowledge-bases/"+base.ID+"/documents", "application/json", asJSON(object{"file_id": file.ID}), new(any))
		if err != nil {
			return err
		}
	}
	return nil
}

func request(ctx context.Context, method, url, contentType, body string, result any) error {
	req, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", contentType)
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		return errors.Join(errNotStarted, err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s %s: %s", method, url, response.Status)
	}
	return json.NewDecoder(response.Body).Decode(result)
}
