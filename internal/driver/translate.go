// Taking one input through the phases.

package driver

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"lucc/cc"
	"lucc/compile"
	"lucc/internal/front/pp"
	"lucc/internal/link/fileio"
	"lucc/ir"
)

// precompiledHeader stands in for a .gch file. Reading the header itself is fast enough.
const precompiledHeader = "lucc precompiled header, version 1: the header itself is read instead\n"

// translate does a job's work, and leaves what it makes in result.
func (j *job) translate() error {
	if err := j.readStandardInput(); err != nil {
		return err
	}
	if err := errors.Join(j.joinBisection(), j.startDumps()); err != nil {
		return err
	}
	if j.language == languageIR || j.language == languageAssembly {
		return j.translateWithoutPreprocessor()
	}
	if j.on(keySaveTemps) && j.stage != preprocessed && j.language == languageC {
		if err := j.saveTemporaries(); err != nil {
			return err
		}
	}
	p, err := j.newPreprocessor()
	switch {
	case err != nil:
		return err
	case j.stage == preprocessed:
		return j.preprocess(p)
	case j.language != languageAssemblyCPP:
		return j.compileC(p)
	}
	var text bytes.Buffer
	if err := errors.Join(p.Print(&text, pp.Format{}), j.finishPreprocessing(p)); err != nil {
		return err
	}
	return j.assemble(text.Bytes())
}

func (j *job) translateWithoutPreprocessor() (err error) {
	text := j.text
	if text == nil {
		if text, err = os.ReadFile(j.path); err != nil {
			return fmt.Errorf("%s: %w", j.path, fileio.Cause(err))
		}
	}
	switch {
	case j.stage == preprocessed:
		return nil
	case j.language == languageAssembly:
		return j.assemble(text)
	}
	m, err := ir.Parse(j.name(), string(text))
	if err != nil || j.stage == checked {
		return err
	}
	return j.finish(m, &j.back)
}

// saveTemporaries writes the file of each stage by running to that stage, since a compilation has no such files.
func (j *job) saveTemporaries() error {
	base := stem(j.path)
	if j.on(keyOutput) && j.last(keySaveTemps).value != "cwd" {
		base = filepath.Join(filepath.Dir(j.last(keyOutput).value), base)
	}
	for at, suffix := range [...]string{preprocessed: ".i", assembly: ".s", object: ".o"} {
		if suffix == "" || stage(at) >= j.stage {
			continue
		}
		partial := *j.build
		partial.stage, partial.policy.Silent = stage(at), true
		partial.settings[keySaveTemps], partial.settings[keyDepend], partial.settings[keyDumps] = nil, nil, nil
		step := &job{build: &partial, path: j.path, language: j.language, text: j.text, output: base + suffix}
		if err := checkOverwrite([]*job{step}, step.output); err != nil {
			return err
		}
		if step.run(); step.failed {
			_, _ = step.messages.WriteTo(&j.messages)
			return errReported
		}
	}
	return nil
}

func (j *job) compileC(p *pp.Preprocessor) error {
	done := j.times.measure("preprocess, parse, check")
	unit, err := cc.Check(p, j.frontOptions())
	done()
	j.showUnit(unit)
	if err := j.finishPreprocessing(p); err != nil {
		return err
	}
	if j.language == languageHeader {
		j.result = []byte(precompiledHeader)
	}
	if err != nil || j.stage == checked || j.language == languageHeader {
		return err
	}
	return j.lower(unit)
}

// lower leaves the bodies for the back end to ask for, unless the IR itself is wanted.
func (j *job) lower(unit *cc.Unit) (err error) {
	var m *ir.Module
	options := j.back
	done := j.times.measure("declare")
	if j.stage == intermediate {
		m, err = unit.Lower(j.unitName())
	} else {
		m, options.NewLoader, err = unit.Declare(j.unitName())
	}
	switch done(); {
	case errors.Is(err, cc.ErrReported):
		return errReported
	case err != nil:
		return err
	}
	return j.finish(m, &options)
}

// finish takes a module to the job's stage.
func (j *job) finish(m *ir.Module, options *compile.Options) error {
	if j.stage != intermediate {
		return j.generate(m, options)
	}
	if j.result = []byte(m.String()); j.on(keyVerify) {
		return m.Verify()
	}
	return nil
}
