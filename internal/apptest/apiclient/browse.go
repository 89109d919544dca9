package apiclient

import (
	"io"
	"net/http"
	"net/url"
	"strings"
)

// Navigate opens a URL as a browser would, or posts a form to it, but follows no redirect.
// It returns where the answer leads, or "" if it is a page.
func (c *Client) Navigate(address string, form url.Values) string {
	c.T.Helper()
	method, content := http.MethodGet, io.Reader(nil)
	if form != nil {
		method, content = http.MethodPost, strings.NewReader(form.Encode())
	}
	request := c.At(address).request(method, "", content)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	once := *c.HTTP
	once.Timeout, once.CheckRedirect = Patience, func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := once.Do(request)
	if err != nil {
		c.T.Fatalf("%s %s: %v", method, address, err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		page, _ := io.ReadAll(response.Body)
		c.T.Fatalf("%s %s = %d %s", method, address, response.StatusCode, page)
	}
	next, err := response.Location()
	if err != nil {
		return ""
	}
	return next.String()
}
