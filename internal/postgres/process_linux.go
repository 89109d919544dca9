package postgres

import "syscall"

// pathForChild names the cluster by the descriptor that the child inherits. That way an unprivileged
// PostgreSQL works below folders that only root can enter, and gains no right to anything else in them.
func pathForChild(dir string, owner *syscall.Credential) (string, error) { //nolint:unparam // Other systems can fail.
	if owner == nil {
		return dir, nil
	}
	return "/proc/self/fd/3", nil
}

// endWithParent has the kernel ask for a clean shutdown when planchat is killed.
func endWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGINT }
