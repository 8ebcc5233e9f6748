// Profile-guided optimization: where profiles are, and what is said about bad ones.

package driver

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"lucc/compile"
	"lucc/internal/diag"
	"lucc/internal/instrument"
	"lucc/internal/link/fileio"
	"lucc/ir"
)

// profilePath returns the file for this job's counts: in the directory that an option names, or else beside the output.
func (j *job) profilePath(option key) string {
	dir := cmp.Or(j.last(option).value, j.last(keyProfileDir).value, filepath.Dir(cmp.Or(j.output, j.executablePath())))
	return filepath.Join(dir, stem(j.path)+".luccprof")
}

// instrument carries out -fprofile-generate or -fprofile-use.
func (j *job) instrument(m *ir.Module, options *compile.Options) error {
	if !j.on(keyProfileGenerate) && !j.on(keyProfileUse) {
		return nil
	}
	defer j.times.measure("profile")()
	loadBodies(m, options)
	if !j.on(keyProfileGenerate) {
		j.useProfile(m)
		return nil
	}
	path, err := filepath.Abs(j.profilePath(keyProfileGenerate))
	update := j.last(keyProfileUpdate).value
	instrument.AddCounters(m, path, update != "single" && (update != "" || j.on(keyPthread)))
	return err
}

func (j *job) useProfile(m *ir.Module) {
	path := j.profilePath(keyProfileUse)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		for _, sym := range m.Symbols {
			if sym.Body != nil && sym.Body.NumValues() > 0 && sym.IsDefined() {
				j.sink.Warnf(diag.MissingProfile, sym.Pos, "there is no profile '%s'", path)
				break
			}
		}
		return
	}
	var profile *instrument.Profile
	if err == nil {
		profile, err = instrument.ParseProfile(data)
	}
	if err != nil {
		j.sink.Warnf(diag.CoverageMismatch, 0, "ignoring the profile '%s': %v", path, fileio.Cause(err))
		return
	}
	for _, sym := range profile.Apply(m) {
		j.sink.Warnf(diag.CoverageMismatch, sym.Pos, "ignoring the profile of '%s', which has changed since '%s' was made", sym.Name, path)
	}
}
