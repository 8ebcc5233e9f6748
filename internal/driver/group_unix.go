//go:build unix

package driver

import (
	"context"
	"os/exec"
	"syscall"
)

// groupCommand returns a command that ends with the context, along with all that it started.
func groupCommand(ctx context.Context, words ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}
