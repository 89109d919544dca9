//go:build !linux

package handler

import "os"

func ownProgram() (string, error) { return os.Executable() }

// limitAddressSpace leaves it to the watchdog, since only Linux enforces this limit.
func limitAddressSpace() error { return nil }
