package connector

import (
	"errors"
	"net/http"

	"planchat/internal/netguard"
	"planchat/internal/oauthclient"
)

// authorized sends a request with the service's token. A server that turns the token away has not begun the call,
// so the request goes once more if there is a new one.
func (e *endpoint) authorized(req *http.Request, tracked *delivery) (*http.Response, error) {
	ctx, sentBefore := req.Context(), tracked != nil && tracked.sent.Load()
	token, err := e.credentials.token(ctx, "")
	for first := true; err == nil; first = false {
		var resp *http.Response
		if resp, err = e.send(req, token, tracked); err != nil || resp.StatusCode != http.StatusUnauthorized && resp.StatusCode != http.StatusForbidden {
			return resp, err
		}
		refused := token
		switch challenge := oauthclient.ReadChallenge(resp.Header); {
		case challenge.WantsScopes && e.credentials.widen != nil:
			err = e.credentials.widen(ctx, challenge.Scopes)
		case first && resp.StatusCode == http.StatusUnauthorized && (req.Body == nil || req.GetBody != nil):
			token, err = e.credentials.token(ctx, refused)
		}
		if err == nil && token == refused {
			return resp, nil
		}
		_ = resp.Body.Close() // Its headers have said all.
		if tracked != nil {
			tracked.sent.Store(sentBefore)
		}
		if err == nil && req.Body != nil {
			req = req.Clone(ctx)
			req.Body, err = req.GetBody()
		}
	}
	return nil, err
}

func (e *endpoint) send(req *http.Request, token string, tracked *delivery) (*http.Response, error) {
	req = req.Clone(req.Context())
	if token != "" {
		e.hide.add(token)
		req.Header.Set("Authorization", "Bearer "+token)
	}
	if tracked != nil && req.Method == http.MethodPost {
		body := &watchedBody{ReadCloser: req.Body, sent: &tracked.sent}
		defer body.seal()
		// Without GetBody, net/http can't repeat the request.
		req.Body, req.GetBody = body, nil
	}
	resp, err := e.network.RoundTrip(req)
	if errors.Is(err, netguard.ErrNotPublic) || errors.Is(err, netguard.ErrNotHTTPS) {
		return nil, errGuarded
	}
	return resp, err
}
