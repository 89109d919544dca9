package harness

import (
	"fmt"
	"math/rand/v2"
	"net"
	"sync/atomic"
	"testing"
)

// The ports lie below those of the embedded Temporal and of outgoing connections, so that
// one stays free while its server restarts. No test gets one twice.
var firstPort, portsUsed = 10000 + rand.IntN(9000), atomic.Int32{}

// FreeAddress returns a loopback address on which nothing listens.
func FreeAddress(t testing.TB) string {
	t.Helper()
	for range 100 {
		address := fmt.Sprintf("127.0.0.1:%d", firstPort+int(portsUsed.Add(1)))
		if listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address); err == nil && listener.Close() == nil {
			return address
		}
	}
	t.Fatal("no port is free")
	return ""
}

// Occupy listens on an address, without ever answering, until the test ends.
func Occupy(t testing.TB, address string) {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
}

// Listens reports whether a server that the test started takes connections.
func Listens(t testing.TB, address string) bool {
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
	return err == nil && conn.Close() == nil
}
