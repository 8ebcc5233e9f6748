// Diagnostics for programs: gcc's JSON, and SARIF 2.1.0.

package diag

import (
	"encoding/json/jsontext"
	"io"
	"strings"
	"unicode/utf8"

	"lucc/internal/source"
)

// A jsonWriter streams JSON and keeps the first error. It avoids the
// reflection of package json, whose set-up every run of the compiler would pay for.
type jsonWriter struct {
	encoder *jsontext.Encoder
	files   *source.Table
	err     error
}

func newJSONWriter(w io.Writer, s *Sink) *jsonWriter {
	return &jsonWriter{encoder: jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true)), files: s.Files}
}

func (j *jsonWriter) write(tokens ...jsontext.Token) {
	for _, token := range tokens {
		if j.err == nil {
			j.err = j.encoder.WriteToken(token)
		}
	}
}

func (j *jsonWriter) text(key, value string) { j.write(jsontext.String(key), jsontext.String(value)) }

func (j *jsonWriter) number(key string, value int) {
	j.write(jsontext.String(key), jsontext.Int(int64(value)))
}

// object writes an object, as the member key unless that is empty.
func (j *jsonWriter) object(key string, members func()) {
	j.nest(key, jsontext.BeginObject, members, jsontext.EndObject)
}

func (j *jsonWriter) array(key string, elements func()) {
	j.nest(key, jsontext.BeginArray, elements, jsontext.EndArray)
}

func (j *jsonWriter) nest(key string, begin jsontext.Token, inside func(), end jsontext.Token) {
	if key != "" {
		j.write(jsontext.String(key))
	}
	j.write(begin)
	inside()
	j.write(end)
}

// objects writes an array with an object for each item.
func (j *jsonWriter) objects[T any](key string, items []T, members func(T)) {
	j.array(key, func() {
		for _, item := range items {
			j.object("", func() { members(item) })
		}
	})
}

// spans returns the places that a message marks, each from its first byte to just past its last.
func (j *jsonWriter) spans(pos source.Pos, ranges []source.Range) (spans [][2]source.Pos) {
	for _, r := range append([]source.Range{{First: pos, Last: pos}}, ranges...) {
		if r.First != 0 && r.Last != 0 {
			last := j.files.Site(r.Last)
			spans = append(spans, [2]source.Pos{j.files.Site(r.First), last + source.Pos(tokenLength(j.files.Text(last)))})
		}
	}
	return spans
}

func (j *jsonWriter) notes(d *Diagnostic) []Note {
	return append(macroNotes(j.files, d.Pos), d.Notes...)
}

// WriteJSON writes what s has collected as gcc's -fdiagnostics-format=json does.
func WriteJSON(w io.Writer, s *Sink) error {
	j := newJSONWriter(w, s)
	j.objects("", s.Diagnostics(), func(d *Diagnostic) {
		j.gccMessage(d)
		if option := d.Option(); option != "" {
			j.text("option", option)
		}
		j.number("column-origin", 1)
		j.objects("children", j.notes(d), func(n Note) { j.gccMessage(&Diagnostic{Pos: n.Pos, Message: n.Message}) })
		j.objects("fixits", d.Fixes, func(fix Fix) {
			j.gccLocation("start", fix.Pos)
			j.gccLocation("next", fix.Pos+source.Pos(fix.Remove))
			j.text("string", fix.Insert)
		})
	})
	return j.err
}

func (j *jsonWriter) gccMessage(d *Diagnostic) {
	j.text("kind", d.Severity.String())
	j.text("message", d.Message)
	j.objects("locations", j.spans(d.Pos, d.Ranges), func(span [2]source.Pos) {
		j.gccLocation("caret", span[0])
		j.gccLocation("finish", span[1]-1)
	})
}

func (j *jsonWriter) gccLocation(key string, pos source.Pos) {
	location := j.files.Location(pos)
	j.object(key, func() {
		j.text("file", location.File)
		j.number("line", location.Line)
		j.number("column", location.Column)
		j.number("byte-column", location.Column)
	})
}

// WriteSARIF writes what s has collected as a SARIF log with one run.
func WriteSARIF(w io.Writer, s *Sink, tool, version string) error {
	j := newJSONWriter(w, s)
	j.object("", func() {
		j.text("version", "2.1.0")
		j.objects("runs", []*Sink{s}, func(s *Sink) {
			j.object("tool", func() {
				j.object("driver", func() {
					j.text("name", tool)
					j.text("version", version)
				})
			})
			j.text("columnKind", "unicodeCodePoints")
			j.objects("results", s.Diagnostics(), j.sarifResult)
		})
	})
	return j.err
}

func (j *jsonWriter) sarifResult(d *Diagnostic) {
	if d.Warning != Unnamed {
		j.text("ruleId", "-W"+d.Warning.String())
	}
	j.text("level", min(d.Severity, SeverityError).String())
	j.object("message", func() { j.text("text", d.Message) })
	j.objects("locations", j.spans(d.Pos, nil), j.sarifLocation)
	j.objects("relatedLocations", j.notes(d), func(n Note) {
		j.object("message", func() { j.text("text", n.Message) })
		for _, span := range j.spans(n.Pos, nil) {
			j.sarifLocation(span)
		}
	})
	j.objects("fixes", d.Fixes, func(fix Fix) {
		j.objects("artifactChanges", []Fix{fix}, func(fix Fix) {
			j.sarifArtifact(fix.Pos)
			j.objects("replacements", []Fix{fix}, func(fix Fix) {
				j.sarifRegion("deletedRegion", fix.Pos, fix.Pos+source.Pos(fix.Remove))
				j.object("insertedContent", func() { j.text("text", fix.Insert) })
			})
		})
	})
}

func (j *jsonWriter) sarifLocation(span [2]source.Pos) {
	j.object("physicalLocation", func() {
		j.sarifArtifact(span[0])
		j.sarifRegion("region", span[0], span[1])
	})
}

func (j *jsonWriter) sarifArtifact(pos source.Pos) {
	const hex = "0123456789ABCDEF"
	var uri []byte
	for _, c := range []byte(j.files.Location(pos).File) {
		if c|0x20-'a' < 26 || c-'0' < 10 || strings.IndexByte("/-._~", c) >= 0 {
			uri = append(uri, c)
		} else {
			uri = append(uri, '%', hex[c>>4], hex[c&15])
		}
	}
	j.object("artifactLocation", func() { j.text("uri", string(uri)) })
}

func (j *jsonWriter) sarifRegion(key string, start, end source.Pos) {
	j.object(key, func() {
		j.sarifPoint("start", start)
		j.sarifPoint("end", end)
	})
}

func (j *jsonWriter) sarifPoint(which string, pos source.Pos) {
	pos = j.files.Site(pos)
	line, start := j.files.File(pos).Line(pos)
	j.number(which+"Line", j.files.Location(pos).Line)
	j.number(which+"Column", 1+utf8.RuneCount(line[:min(int(pos-start), len(line))]))
}
