package handler

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"
)

// processName is the name under which this program runs a handler and nothing else.
const processName = "planchat-handler"

// How the watchdog ends a process.
const (
	exitTooSlow = 10 + iota
	exitTooBig
)

// Taking over before main means that every program which can start a handler can also be one, tests too.
func init() {
	if os.Args[0] != processName {
		return
	}
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func serve() error {
	var in Input
	if err := json.NewDecoder(os.Stdin).Decode(&in); err != nil {
		return err
	}
	if err := limitAddressSpace(); err != nil {
		return err
	}
	memory := memoryInUse()
	debug.SetMaxStack(maxMemory / 4)
	debug.SetMemoryLimit(memory + maxMemory*3/4) // Garbage is collected before it counts.
	go watch(cpuUsed()+maxCPU, memory+maxMemory)

	answer, err := encode(evaluate(in))
	if err == nil {
		_, err = os.Stdout.Write(answer)
	}
	return err
}

// watch ends the process at a limit. Unlike an interrupt of the engine, that also stops a built-in function, and needs no parent.
func watch(cpu time.Duration, memory int64) {
	for range time.Tick(5 * time.Millisecond) {
		switch {
		case memoryInUse() > memory:
			os.Exit(exitTooBig)
		case cpuUsed() > cpu:
			os.Exit(exitTooSlow)
		}
	}
}

func cpuUsed() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for bad arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func memoryInUse() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() + samples[1].Value.Uint64()) //nolint:gosec // No machine has 2^63 bytes.
}
