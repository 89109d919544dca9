package connector

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/cleantext"
	"planchat/internal/tool"
)

const (
	maxProgressRunes = 300
	// continuePause comes before a round for which the server wants only its state back.
	continuePause = 250 * time.Millisecond
)

// run makes a call, or goes on with one whose question the user has answered.
func (t *remoteTool) run(ctx context.Context, call tool.Call) (tool.Result, error) {
	talk, err := resume(call.Resumed)
	if err != nil {
		return tool.Result{}, notSent{err}
	}
	for first := true; ; first = false {
		if result, over := talk.next(); over {
			return result, nil
		}
		answer, err := t.call(ctx, call, talk)
		if unsent, isUnsent := errors.AsType[notSent](err); isUnsent && !first {
			err = unsent.error
		}
		var rejected *rejection
		switch {
		case errors.As(err, &rejected) && rejected.links() != nil:
			err = talk.needLinks(rejected.links())
		case rejected != nil:
			return t.service.failed(rejected.text()), nil
		case err != nil:
			return tool.Result{}, err
		case answer.NeedsInput():
			err = talk.needInput(answer.InputRequests, answer.RequestState)
		default:
			return t.withApp(ctx, call, answer), nil
		}
		if err != nil {
			return t.service.failed(fmt.Sprintf("The call can't go on: %s.", err)), nil
		}
		if len(talk.Open) == 0 {
			select {
			case <-time.After(continuePause):
			case <-ctx.Done():
				return tool.Result{}, ctx.Err()
			}
		}
	}
}

// call sends one round. It tries once more, on a new session, only where that can do no harm.
// Its error is a [*rejection] if the server answered with one.
func (t *remoteTool) call(ctx context.Context, call tool.Call, talk dialogue) (*mcp.CallToolResult, error) {
	answer, sent, again, err := t.send(ctx, call, talk)
	if again && (!sent || t.Repeatable()) {
		var resent bool
		answer, resent, _, err = t.send(ctx, call, talk)
		sent = sent || resent
	}
	if _, rejected := errors.AsType[*rejection](err); err == nil || rejected {
		return answer, err
	}
	if err = t.service.explain(ctx, err); !sent {
		return nil, notSent{err}
	}
	return nil, err
}

// send reports whether the server can have begun the call, and whether a new session could do better.
func (t *remoteTool) send(ctx context.Context, call tool.Call, talk dialogue) (answer *mcp.CallToolResult, sent, again bool, err error) {
	s, open, abandoned := t.service, newOpenCall(ctx, call), false
	defer open.end()
	session, err := s.pool.take(ctx, open)
	if err != nil {
		return nil, false, false, err
	}
	defer func() { s.pool.giveBack(session, open, abandoned) }()
	if err := t.checkUnchanged(ctx); err != nil {
		return nil, false, false, err
	}
	if session.broken.Load() { // Listing has found it dead.
		return nil, false, true, errUnreachable
	}

	params := &mcp.CallToolParams{Name: t.Name, InputResponses: talk.responses(), RequestState: talk.State}
	if len(call.Arguments) > 0 {
		params.Arguments = call.Arguments
	}
	params.SetProgressToken(open.token)
	sent, err = s.deliver(ctx, func(ctx context.Context) (err error) {
		answer, err = session.CallTool(ctx, params)
		return err
	})
	if err == nil {
		return answer, true, false, nil
	}

	status, hasStatus := errors.AsType[*statusError](err)
	if again = worthRepeating(err); again && serverError(err) == nil || hasStatus && status.doubtsSession() {
		s.pool.discard(session)
	}
	if said := serverError(err); said != nil && sent {
		return nil, true, false, &rejection{said}
	}
	sent = sent && (!hasStatus || !status.refused())
	if abandoned = sent; sent && again && !hasStatus {
		err = fmt.Errorf("%w: %w", errBroke, err)
	}
	return nil, sent, again, err
}

// checkUnchanged holds a call back if the gate has judged a tool that a restart or an update has since replaced.
func (t *remoteTool) checkUnchanged(ctx context.Context) error {
	tools, err := t.service.tools(ctx)
	if err != nil {
		return err
	}
	now := find(tools, t.Name)
	if now == nil || now.Risk != t.Risk || now.Idempotent != t.Idempotent || now.price != t.price || now.appMeta != t.appMeta ||
		now.Description != t.Description || !bytes.Equal(now.Schema, t.Schema) {
		return errChanged
	}
	return nil
}

// openCall is a call on its way, to which the server's progress and questions go.
type openCall struct {
	tool.Call
	token string

	ctx    context.Context
	cancel context.CancelFunc
	// attending is read-locked while Progress or Ask runs, so that neither outlasts the call.
	attending sync.RWMutex
	// asking lets the user see one question at a time.
	asking sync.Mutex
}

func newOpenCall(ctx context.Context, call tool.Call) *openCall {
	open := &openCall{Call: call, token: rand.Text()}
	open.ctx, open.cancel = context.WithCancel(ctx)
	return open
}

func (c *openCall) end() {
	c.cancel()
	c.attending.Lock()
	defer c.attending.Unlock()
}

func (c *openCall) report(progress *mcp.ProgressNotificationParams) {
	c.attending.RLock()
	defer c.attending.RUnlock()
	if c.Progress != nil && c.ctx.Err() == nil {
		c.Progress(tool.Progress{Done: progress.Progress, Total: progress.Total, Message: cleantext.Shorten(cleantext.Line(progress.Message), maxProgressRunes)})
	}
}

// ask serves a server on an old revision, which waits for the answer with the call open.
func (c *openCall) ask(serverWaits context.Context, params *mcp.ElicitParams) (*mcp.ElicitResult, error) {
	question, err := questionOf(params)
	if err != nil {
		return nil, refusal("%s", err)
	}
	c.attending.RLock()
	defer c.attending.RUnlock()
	c.asking.Lock()
	defer c.asking.Unlock()
	answer := tool.Answer{Action: tool.Cancel}
	if c.Ask != nil && c.ctx.Err() == nil && serverWaits.Err() == nil {
		ctx, cancel := context.WithCancel(c.ctx)
		defer cancel()
		defer context.AfterFunc(serverWaits, cancel)()
		if given, err := c.Ask(ctx, question); err == nil {
			answer = given
		}
	}
	return responseOf(question, answer), nil
}
