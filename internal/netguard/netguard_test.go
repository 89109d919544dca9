package netguard_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"

	"planchat/internal/netguard"
)

func TestOnlyAddressesOnTheOpenInternetArePublic(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: `93.184.215.14 172.32.0.1 100.128.0.1 2606:2800:21f::1 ::ffff:93.184.215.14 64:ff9b::5db8:d70e`,
		false: `0.0.0.0 0.1.2.3 127.0.0.1 127.9.9.9 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.0.7 100.64.0.1
			192.0.0.8 192.0.2.1 198.18.0.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255
			:: ::1 fe80::1 fe80::1%eth0 fc00::1 fd12::1 fec0::1 ff02::1 2001:db8::1 2001::1 2606:2800:21f::1%eth0
			::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1::1`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := netguard.IsPublic(netip.MustParseAddr(address)); got != want {
				t.Errorf("IsPublic(%s) = %v, want %v", address, got, want)
			}
		}
	}
}

const (
	public  = "93.184.215.14"
	private = "10.0.0.1"
)

// network is a made-up internet, in which every connection ends at the test's own server.
type network struct {
	guard *netguard.Guard

	mu      sync.Mutex // guards all below
	hosts   map[string][]string
	dialled []string
}

func newNetwork(t *testing.T, handler http.HandlerFunc, allowed ...netip.Prefix) *network {
	server := httptest.NewTLSServer(handler)
	t.Cleanup(server.Close)
	n := &network{hosts: map[string][]string{
		"example.com": {public}, "other.example.com": {public}, "inside.example.com": {private}, "both.example.com": {public, private},
	}}
	n.guard = netguard.New(netguard.Options{
		Allowed: allowed,
		TLS:     server.Client().Transport.(*http.Transport).TLSClientConfig,
		Resolve: func(_ context.Context, _, host string) (found []netip.Addr, _ error) {
			n.mu.Lock()
			defer n.mu.Unlock()
			for _, address := range n.hosts[host] {
				found = append(found, netip.MustParseAddr(address))
			}
			return found, nil
		},
		Dial: func(ctx context.Context, _, address string) (net.Conn, error) {
			n.mu.Lock()
			defer n.mu.Unlock()
			n.dialled = append(n.dialled, address)
			return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
		},
	})
	return n
}

func (n *network) send(t *testing.T, method, url string, body io.Reader) (string, error) {
	req, err := http.NewRequestWithContext(t.Context(), method, url, body)
	if err != nil {
		t.Fatal(err)
	}
	req.Header.Set("X-Key", "secret")
	req.Close = true
	response, err := n.guard.Client().Do(req)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return fmt.Sprint(response.StatusCode, " ", string(text)), err
}

func redirectOrEcho(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/loop" {
		w.Header().Set("Location", "/loop")
		w.WriteHeader(http.StatusFound)
	} else if to := r.URL.Query().Get("to"); to != "" {
		w.Header().Set("Location", to)
		w.WriteHeader(http.StatusTemporaryRedirect)
	} else {
		fmt.Fprint(w, "key=", r.Header.Get("X-Key"))
	}
}

func TestARefusedAddressIsNeverDialled(t *testing.T) {
	for url, want := range map[string]error{
		"http://example.com/":            netguard.ErrNotHTTPS,
		"https://inside.example.com/":    netguard.ErrNotPublic,
		"https://both.example.com/":      netguard.ErrNotPublic,
		"https://10.0.0.1/":              netguard.ErrNotPublic,
		"https://[::ffff:10.0.0.1]/":     netguard.ErrNotPublic,
		"https://LOCALHOST./":            netguard.ErrNotPublic,
		"https://app.localhost/":         netguard.ErrNotPublic,
		"https://example.com@10.0.0.1/x": netguard.ErrNotPublic,
	} {
		n := newNetwork(t, redirectOrEcho)
		for _, url := range []string{url, "https://example.com/?to=" + url} {
			if _, err := n.send(t, http.MethodGet, url, nil); !errors.Is(err, want) {
				t.Errorf("%s: error = %v, want %v", url, err, want)
			}
		}
		if want := []string{public + ":443"}; !slices.Equal(n.dialled, want) {
			t.Errorf("%s: dialled %v, want only the host that redirects", url, n.dialled)
		}
	}
}

func TestEachConnectionGoesToTheAddressThatWasChecked(t *testing.T) {
	t.Setenv("HTTPS_PROXY", "http://other.example.com:3128")
	n := newNetwork(t, redirectOrEcho)
	if got, err := n.send(t, http.MethodGet, "https://example.com:8443/", nil); got != "200 key=secret" {
		t.Fatalf("got %q, %v", got, err)
	}
	n.hosts["example.com"] = []string{private}
	if _, err := n.send(t, http.MethodGet, "https://example.com:8443/", nil); !errors.Is(err, netguard.ErrNotPublic) {
		t.Errorf("after the name moved inside: error = %v", err)
	}
	if want := []string{public + ":8443"}; !slices.Equal(n.dialled, want) {
		t.Errorf("dialled %v, want %v", n.dialled, want)
	}
}

func TestCredentialsFollowNoRedirectToAnotherHost(t *testing.T) {
	n := newNetwork(t, redirectOrEcho)
	for _, tc := range []struct {
		method, to string
		body       io.Reader
		want       string
	}{
		{http.MethodGet, "/moved", nil, "200 key=secret"},
		{http.MethodGet, "https://other.example.com/", nil, "200 key="},
		{http.MethodPost, "https://other.example.com/", strings.NewReader("password"), "307 "},
	} {
		if got, err := n.send(t, tc.method, "https://example.com/?to="+tc.to, tc.body); got != tc.want {
			t.Errorf("%s to %s: got %q, %v, want %q", tc.method, tc.to, got, err, tc.want)
		}
	}
	if _, err := n.send(t, http.MethodGet, "https://example.com/loop", nil); err == nil || !strings.Contains(err.Error(), "more than 5 redirects") {
		t.Errorf("a loop: error = %v", err)
	}
}

func TestTheOperatorCanOpenARange(t *testing.T) {
	n := newNetwork(t, redirectOrEcho, netip.MustParsePrefix("10.0.0.0/24"))
	if got, err := n.send(t, http.MethodGet, "https://inside.example.com/", nil); got != "200 key=secret" {
		t.Errorf("inside the range: got %q, %v", got, err)
	}
	if _, err := n.send(t, http.MethodGet, "https://10.0.1.1/", nil); !errors.Is(err, netguard.ErrNotPublic) {
		t.Errorf("outside the range: error = %v", err)
	}
}

func TestASaveLooksAtTheHostsAddressesAndHTTPStaysInTheAllowedRanges(t *testing.T) {
	var dialled []string
	guard := netguard.New(netguard.Options{
		Allowed: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/24")}, AllowHTTP: true,
		Resolve: func(_ context.Context, _, host string) (found []netip.Addr, _ error) {
			for _, address := range map[string][]string{"public": {public}, "allowed": {private}, "both": {private, public}, "closed": {public, "10.9.0.1"}}[host] {
				found = append(found, netip.MustParseAddr(address))
			}
			return found, nil
		},
		Dial: func(_ context.Context, _, address string) (net.Conn, error) {
			dialled = append(dialled, address)
			return nil, net.ErrClosed
		},
	})
	for address, want := range map[string]error{
		"https://public": nil, "https://both": nil, "http://allowed": nil, "https://unknown": nil,
		"http://public": netguard.ErrNotHTTPS, "http://both": netguard.ErrNotHTTPS, "ftp://allowed": netguard.ErrNotHTTPS, "https://closed": netguard.ErrNotPublic,
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
		if err := guard.Verify(t.Context(), request.URL); !errors.Is(err, want) {
			t.Errorf("saving %s: got %v, want %v", address, err, want)
		}
		if want == nil {
			continue
		}
		if _, err := guard.RoundTrip(request); !errors.Is(err, want) || dialled != nil { //nolint:bodyclose // There is no response.
			t.Errorf("connecting to %s: got %v and dialled %v, want %v", address, err, dialled, want)
		}
	}
}
