// Command testidp serves an OpenID provider for the browser tests. Its users are grace, who has the role chat-admin, and alan.
package main

import (
	"flag"
	"log"
	"net"
	"net/http"
	"time"

	"planchat/internal/testidp"
)

func main() {
	address := flag.String("listen", "127.0.0.1:9000", "`address` to serve on")
	flag.Parse()
	_, port, err := net.SplitHostPort(*address)
	if err != nil {
		log.Fatal(err)
	}
	// To a browser, localhost is another site than 127.0.0.1, as a real provider is.
	provider, err := testidp.New("http://localhost:" + port)
	if err != nil {
		log.Fatal(err)
	}
	provider.SetUser("grace", testidp.Claims{"name": "Grace Hopper", "email": "grace@example.com", "email_verified": true, "roles": []string{"chat-admin"}})
	provider.SetUser("alan", testidp.Claims{"name": "Alan Turing", "email": "alan@example.org", "email_verified": true})
	log.Fatal((&http.Server{Addr: *address, Handler: provider, ReadHeaderTimeout: time.Minute}).ListenAndServe())
}
