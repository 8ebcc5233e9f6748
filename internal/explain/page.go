// The HTML page: a fixed document and script, and the report as data.
//
// The script builds all that is shown with textContent, so source text is never
// markup. Each function's data is compressed apart and unpacked when it is
// chosen, which keeps the page of a large file small and quick to open.

package explain

import (
	"bytes"
	"compress/flate"
	_ "embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"strconv"
	"strings"

	"lucc/compile"
	"lucc/internal/source"
)

var (
	//go:embed page/page.html
	pageDocument string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

// A pageEntry is a function as the list shows it.
type pageEntry struct {
	Name    string `json:"name"`
	Size    int    `json:"size"`
	Missed  int    `json:"missed"`
	Details []byte `json:"details"` // a pageDetails, deflated
}

type pageDetails struct {
	*Function
	Source   []pageSource `json:"source"`
	Own      int          `json:"own"`
	IR       []pageLine   `json:"ir"`
	Steps    []pageStep   `json:"steps"`
	Assembly []pageLine   `json:"assembly"`
}

type pageSource struct {
	Place
	Text string `json:"text"`
}

type pageLine struct {
	Text   string `json:"t"`
	Source int    `json:"s"` // an index in Source, or -1
}

type pageStep struct {
	Pass    string   `json:"pass"`
	Runs    []int    `json:"runs"` // pairs of an index in IR and a count
	Changes []string `json:"changes"`
}

// HTML writes the page.
func (report *Report) HTML() ([]byte, error) {
	var entries []pageEntry
	for _, fn := range report.Functions {
		if fn.page == nil {
			fn.page = deflate(fn.details())
		}
		entry := pageEntry{Name: fn.Name, Details: fn.page}
		if fn.Optimized != nil {
			entry.Size = fn.Optimized.Bytes
		}
		for _, remark := range fn.Remarks {
			if remark.Advice != "" {
				entry.Missed++
			}
		}
		entries = append(entries, entry)
	}
	data, err := json.Marshal(entries, jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true))
	page := strings.NewReplacer("/*style*/", pageStyle, "/*script*/", pageScript, "/*data*/", string(data)).Replace(pageDocument)
	return []byte(page), err
}

func (fn *Function) details() *pageDetails {
	d := &pageDetails{Function: fn, Own: fn.own}
	for _, line := range fn.source {
		d.Source = append(d.Source, pageSource{line.Place, line.text})
	}
	return d
}

func deflate(d *pageDetails) []byte {
	var packed bytes.Buffer
	writer, _ := flate.NewWriter(&packed, flate.BestSpeed) // the level is valid, and a buffer cannot fail
	_ = json.MarshalWrite(writer, d, jsontext.AllowInvalidUTF8(true))
	_ = writer.Close()
	return packed.Bytes()
}

func (fn *Function) pack(files *source.Table, h *History, remarks []compile.Remark, assembly []sourceLine) []byte {
	const mostChanges = 6
	lines := fn.lineIndex()
	var listing []pageLine
	for _, line := range h.lines {
		listing = append(listing, pageLine{line.text, fn.include(files, line.pos, lines)})
	}
	d := fn.details()
	d.IR = listing
	for _, step := range h.steps {
		var changes []string
		seen := map[string]bool{}
		for _, raw := range remarks[step.first:step.last] {
			if text := Sentence(raw); !raw.Missed && !seen[text] && len(changes) < mostChanges {
				changes, seen[text] = append(changes, text), true
			}
		}
		d.Steps = append(d.Steps, pageStep{step.pass, runsOf(step.lines), changes})
	}
	for _, line := range assembly {
		index, found := lines[line.Place]
		if !found {
			index = -1
		}
		d.Assembly = append(d.Assembly, pageLine{line.text, index})
	}
	return deflate(d)
}

func runsOf(numbers []int) (runs []int) {
	for i, number := range numbers {
		if i > 0 && number == numbers[i-1]+1 {
			runs[len(runs)-1]++
		} else {
			runs = append(runs, number, 1)
		}
	}
	return runs
}

// splitAssembly returns the instructions and labels of each function, with the lines behind them.
func splitAssembly(text []byte) map[string][]sourceLine {
	functions, fileNames := map[string][]sourceLine{}, map[string]string{}
	used := map[string]bool{} // labels that more than debug information refers to
	var function string
	var lines []sourceLine
	var place Place
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		switch {
		case len(fields) < 1:
		case fields[0] == ".file" && len(fields) > 2:
			_, quoted, _ := strings.Cut(strings.TrimSpace(line), `"`)
			fileNames[fields[1]], _ = strconv.Unquote(`"` + quoted)
		case fields[0] == ".loc" && len(fields) > 2:
			place.File = fileNames[fields[1]]
			place.Line, _ = strconv.Atoi(fields[2])
		case fields[0] == ".type" && strings.Contains(line, "function"):
			function, _, _ = strings.Cut(fields[1], ",")
			lines = nil
		case fields[0] == ".size" && function != "":
			functions[function] = lines
			function = ""
		case function != "" && strings.HasSuffix(fields[0], ":"):
			lines = append(lines, sourceLine{text: fields[0]})
		case function == "" && fields[0] == ".long" && len(fields) > 1 && strings.Contains(fields[1], "-"):
			entry, _, _ := strings.Cut(fields[1], "-") // of a table of jumps
			used[entry] = true
		case function != "" && fields[0][0] != '.':
			used[fields[len(fields)-1]] = true
			lines = append(lines, sourceLine{place, strings.TrimSpace(line)})
		}
	}
	for name, lines := range functions {
		functions[name] = slices.DeleteFunc(lines, func(line sourceLine) bool {
			return line.text[0] == '.' && !used[strings.TrimSuffix(line.text, ":")]
		})
	}
	return functions
}
