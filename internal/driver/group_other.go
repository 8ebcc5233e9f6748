//go:build !unix

package driver

import (
	"context"
	"os/exec"
)

// groupCommand returns a command that ends with the context.
func groupCommand(ctx context.Context, words ...string) *exec.Cmd {
	return exec.CommandContext(ctx, words[0], words[1:]...)
}
