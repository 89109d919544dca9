//go:build !linux

package connector

import "syscall"

// endWithParent can do nothing here. A child that follows the protocol exits when its input ends.
func endWithParent(*syscall.SysProcAttr) {}
