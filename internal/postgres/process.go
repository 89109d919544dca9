package postgres

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
)

// process is a running PostgreSQL program.
type process struct {
	cmd  *exec.Cmd
	done chan struct{}
}

// launch starts a program on the cluster in folder, which the program keeps open and so locked.
func launch(program string, folder *os.File, owner *syscall.Credential, output io.Writer, args ...string) (*process, error) {
	path, err := pathForChild(folder.Name(), owner)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program, append([]string{"-D", path}, args...)...) //nolint:gosec,noctx // Our own arguments; callers end it with a signal.
	cmd.Dir = "/"
	cmd.Env = []string{"PATH=/usr/bin:/bin", "LC_ALL=C", "TZ=UTC"}
	cmd.Stdout, cmd.Stderr = output, output
	cmd.ExtraFiles = []*os.File{folder}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Credential: owner}
	endWithParent(cmd.SysProcAttr)

	p := &process{cmd, make(chan struct{})}
	started := make(chan error)
	go func() {
		defer close(p.done)
		// To Linux the parent is this thread, so it must live as long as the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		if started <- err; err == nil {
			_ = cmd.Wait() // The outcome is in ProcessState and the output.
		}
	}()
	return p, <-started
}

func (p *process) signal(sig syscall.Signal) {
	_ = p.cmd.Process.Signal(sig) // It may have ended.
}

// clusterOwner returns the unprivileged user that PostgreSQL runs as, or nil unless we are root.
func clusterOwner() (owner *syscall.Credential, err error) {
	if os.Geteuid() != 0 {
		return owner, nil
	}
	for _, name := range []string{"postgres", "nobody"} {
		if account, err := user.Lookup(name); err == nil {
			uid, uidErr := strconv.ParseInt(account.Uid, 10, 64)
			gid, gidErr := strconv.ParseInt(account.Gid, 10, 64)
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr) //nolint:gosec // macOS calls nobody -2, and means the wrap.
		}
	}
	return nil, errors.New(`PostgreSQL does not run as root, and there is no user "postgres" or "nobody": run planchat as another user, or set [database] url`)
}

// handOver gives a cluster to its owner if another user has it, as after a copy.
// The folder itself comes last, so that an interruption is made good at the next start.
func handOver(dir string, owner *syscall.Credential) error {
	info, err := os.Stat(dir)
	if err != nil || owner == nil || ownerOf(info) == int(owner.Uid) {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	err = fs.WalkDir(root.FS(), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		return root.Lchown(filepath.FromSlash(path), int(owner.Uid), int(owner.Gid))
	})
	if err = errors.Join(err, os.Chown(dir, int(owner.Uid), int(owner.Gid))); err != nil {
		return fmt.Errorf("give %s to PostgreSQL's user: %w", dir, err)
	}
	return nil
}
