package driver

import (
	"lucc/compile"
	"lucc/internal/diag"
)

// warnOfRemovedChecks is -Wremoved-check.
func (j *job) warnOfRemovedChecks(options *compile.Options) {
	if !j.sink.Enabled(diag.RemovedCheck) || j.language == languageIR {
		return
	}
	options.Observers.RemovedCheck = func(check compile.RemovedCheck) {
		if check.IsNullTest {
			j.sink.Warnf(diag.RemovedCheck, check.Test, "this null check is removed, since the pointer has already been used").
				Notef(check.Cause, "used here, which is undefined if it is null; check it first")
		} else {
			j.sink.Warnf(diag.RemovedCheck, check.Test, "this check is removed, since only an overflow could change its result").
				Notef(check.Cause, "overflow here is undefined; check the operands first, or use unsigned arithmetic")
		}
	}
}
