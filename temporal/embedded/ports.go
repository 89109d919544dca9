package embedded

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"

	"go.temporal.io/server/common/membership/static"
	"go.temporal.io/server/common/primitives"
)

// ports has a port on 127.0.0.1 for each of Temporal's services.
type ports map[primitives.ServiceName]int

// choosePorts finds free ports, the frontend's as preferred if possible. Temporal binds them a moment
// later, so they come from below the range that the system hands to outgoing connections.
func choosePorts(ctx context.Context, preferred int) (ports, error) {
	const first, count, tries = 20000, 12000, 200
	wanting := []primitives.ServiceName{
		primitives.FrontendService, primitives.HistoryService, primitives.MatchingService, primitives.WorkerService,
	}
	chosen := ports{}
	for try := range tries {
		port := first + rand.IntN(count) //nolint:gosec // Spreads servers that start together; no secret.
		if try == 0 && preferred != 0 {
			port = preferred
		}
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", loopback(port))
		if err != nil {
			continue
		}
		defer listener.Close()
		if chosen[wanting[0]], wanting = port, wanting[1:]; len(wanting) == 0 {
			return chosen, nil
		}
	}
	return nil, errors.New("no port on 127.0.0.1 is free")
}

func hosts(ports ports) map[primitives.ServiceName]static.Hosts {
	hosts := map[primitives.ServiceName]static.Hosts{}
	for name, port := range ports {
		hosts[name] = static.SingleLocalHost(loopback(port))
	}
	return hosts
}

func loopback(port int) string { return fmt.Sprintf("127.0.0.1:%d", port) }
