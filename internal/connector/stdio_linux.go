package connector

import "syscall"

// endWithParent has the kernel kill the child when planchat is killed.
func endWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
