// Setting up the preprocessor, and what comes of it directly: -E, -M and -H.

package driver

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"lucc/internal/front/pp"
	"lucc/internal/front/sema"
	"lucc/internal/link/fileio"
	"lucc/internal/source"
)

func (j *job) name() string {
	if j.path == "-" {
		return "<stdin>"
	}
	return j.path
}

// unitName returns the name of the source, which a preprocessed file has in its first line marker.
func (j *job) unitName() string {
	if j.language == languagePreprocessed {
		for name := range j.sink.Files.Files()[0].Names {
			if name != j.name() {
				return name
			}
		}
	}
	return j.name()
}

// readStandardInput makes text the input if the path is "-".
func (j *job) readStandardInput() (err error) {
	if j.path == "-" && j.text == nil {
		j.text, err = source.ReadStream(os.Stdin)
	}
	return err
}

func (j *job) newPreprocessor() (*pp.Preprocessor, error) {
	config := pp.Config{
		Lang:         j.lang,
		Path:         j.name(),
		Text:         bytes.Clone(j.text),
		Preprocessed: j.language == languagePreprocessed || j.on(keyPreprocessed),
		Dirs:         j.includes,
		CommandLine:  j.commandLineMacros(),
		MacroFiles:   j.values(keyMacroFile),
		Includes:     j.values(keyInclude),
		AllowMissing: j.on(keyDependMissing) && j.onlyDependencies(),
		MapPath:      func(path string) string { return j.mapPath(path, "-fmacro-prefix-map=") },
	}
	config.Lang.Assembler = j.language == languageAssemblyCPP
	config.Predefined = j.predefinedMacros(config.Lang)
	if !j.freestanding() && !j.on(keyNoStdInc) {
		config.Prelude = "stdc-predef.h"
	}
	if epoch, ok := os.LookupEnv("SOURCE_DATE_EPOCH"); ok && epoch != "" {
		const endOfYear9999 = 253402300799
		seconds, err := strconv.ParseUint(epoch, 10, 63)
		if err != nil || seconds > endOfYear9999 {
			return nil, fmt.Errorf("SOURCE_DATE_EPOCH must be a number of seconds from 0 to %d", endOfYear9999)
		}
		config.Now = func() time.Time { return time.Unix(int64(seconds), 0).UTC() }
	}
	p := pp.New(config, j.sink)
	p.Features = sema.Features{}
	return p, nil
}

// preprocess is the whole job under -E or -M.
func (j *job) preprocess(p *pp.Preprocessor) error {
	dump := j.last(keyDump).name
	format := pp.Format{NoMarkers: j.on(keyNoMarkers), OnlyMacros: dump == "-dM", Defines: dump == "-dD"}
	if j.onlyDependencies() {
		return errors.Join(p.Print(io.Discard, format), j.finishPreprocessing(p))
	}
	if j.output == "-" {
		return errors.Join(writeError("standard output", p.Print(os.Stdout, format)), j.finishPreprocessing(p))
	}
	out, err := fileio.Create(j.output, 0o666)
	if err != nil {
		return writeError(j.output, err)
	}
	if err := errors.Join(writeError(j.output, p.Print(out, format)), j.finishPreprocessing(p)); err != nil {
		out.Discard()
		return err
	}
	return writeError(j.output, out.Commit())
}

// finishPreprocessing does what waits for all headers to be read. It fails if there were errors.
func (j *job) finishPreprocessing(p *pp.Preprocessor) error {
	if j.on(keyShowHeaders) {
		j.listHeaders(p.Files)
	}
	if j.sink.Errors() > 0 {
		if j.sink.Stopped() && !j.on(keyNoStdInc) && !j.freestanding() && !exists(j.headerRoot()+"/usr/include/stdio.h") {
			all := j.sink.Diagnostics()
			all[len(all)-1].Notef(0, installLibc)
		}
		return errReported
	}
	if !j.on(keyDepend) || j.language == languagePreprocessed {
		return nil
	}
	return j.writeDependencies(p.Dependencies())
}

func (j *job) listHeaders(files *source.Table) {
	for _, f := range files.Files() {
		depth := 0
		for at := f.IncludedAt; at != 0; at = files.File(at).IncludedAt {
			depth++
		}
		if depth > 0 {
			printTo(&j.messages, "%s %s\n", strings.Repeat(".", depth), f.Name)
		}
	}
}
