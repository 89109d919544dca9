package handler

import (
	"fmt"
	"os"
	"syscall"
)

// ownProgram is the running program, even after an upgrade has replaced its file.
func ownProgram() (string, error) { return "/proc/self/exe", nil }

// limitAddressSpace has the kernel refuse what is allocated faster than the watchdog looks.
func limitAddressSpace() error {
	sizes, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return err
	}
	var pages uint64
	if _, err := fmt.Sscan(string(sizes), &pages); err != nil {
		return err
	}
	limit := pages*uint64(os.Getpagesize()) + 4*maxMemory //nolint:gosec // A page's size is positive.
	return syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit})
}
