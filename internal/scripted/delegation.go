package scripted

import (
	"fmt"
	"strings"
	"sync/atomic"
)

// Spawn is a reply that hands each task to a worker.
func Spawn(tasks ...string) (reply Reply) {
	for _, task := range tasks {
		reply = reply.Call("spawn_agent", fmt.Sprintf(`{"type":"worker","task":%q}`, task))
	}
	return reply
}

// Delegating is for [Model.Answer]. The assistant spawns a worker for each task once, and after that says "Noted.". work answers for the workers.
func Delegating(work func(task string, request Request) Reply, tasks ...string) func(Request) Reply {
	var spawned atomic.Bool
	return func(request Request) Reply {
		if task, isWorker := request.Task(); isWorker {
			return work(task, request)
		}
		if spawned.CompareAndSwap(false, true) {
			return Spawn(tasks...)
		}
		return Say("Noted.")
	}
}

// Task is the first message of a request whose system prompt is a worker's.
func (r Request) Task() (task string, isWorker bool) {
	if len(r.Messages) < 2 || !strings.HasPrefix(r.Messages[0].Text, "You are a worker") {
		return "", false
	}
	return r.Messages[1].Text, true
}

// FollowsCalls reports whether the request ends with a tool's result.
func (r Request) FollowsCalls() bool { return r.Messages[len(r.Messages)-1].Role == "tool" }
