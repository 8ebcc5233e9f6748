// The phases of a command, for a caller that runs them one at a time.

package driver

import (
	"errors"

	"lucc/cc"
	"lucc/compile"
	"lucc/internal/diag"
	"lucc/internal/front/pp"
	"lucc/internal/source"
)

// A Setup is what a command line with one C file asks of each phase.
type Setup struct {
	Front *cc.Options
	Back  compile.Options
	job   *job
}

// NewSetup reads a command line, without the program's name.
func NewSetup(args []string) (*Setup, error) {
	b, err := newBuild(args)
	if err != nil {
		return nil, err
	}
	jobs, err := b.plan()
	if err != nil {
		return nil, err
	}
	if len(jobs) != 1 {
		return nil, errors.New("expected one input file")
	}
	b.includes = b.includeDirs()
	return &Setup{Front: jobs[0].frontOptions(), Back: b.back, job: jobs[0]}, nil
}

// NewPreprocessor returns a preprocessor at the start of the file, with diagnostics of its own.
func (s *Setup) NewPreprocessor() (*pp.Preprocessor, error) {
	s.job.sink = diag.NewSink(new(source.Table), s.job.policy)
	return s.job.newPreprocessor()
}
