// Response files, and quoting for the commands that -v shows.

package driver

import (
	"fmt"
	"os"
	"strings"
)

const maxResponseFiles = 2000

// expandResponseFiles replaces each @FILE with the words in FILE. As in gcc,
// the argument stays as it is if there is no such file.
func expandResponseFiles(args []string) ([]string, error) {
	var expanded []string
	pending := [][]string{args}
	for files := 0; len(pending) > 0; {
		top := &pending[len(pending)-1]
		if len(*top) == 0 {
			pending = pending[:len(pending)-1]
			continue
		}
		arg := (*top)[0]
		*top = (*top)[1:]
		if path, ok := strings.CutPrefix(arg, "@"); ok {
			if text, err := os.ReadFile(path); err == nil {
				if files++; files > maxResponseFiles {
					return nil, fmt.Errorf("%s: more than %d response files; does one name itself?", arg, maxResponseFiles)
				}
				pending = append(pending, splitWords(strings.TrimPrefix(string(text), "\ufeff")))
				continue
			}
		}
		expanded = append(expanded, arg)
	}
	return expanded, nil
}

// splitWords splits at white space. Quotes group, and a backslash always protects the next byte.
func splitWords(text string) (words []string) {
	var word []byte
	var quote byte
	inWord := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
			word, inWord = append(word, text[i]), true
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote != 0 || !strings.ContainsRune(" \t\r\n\f\v", rune(c)):
			word, inWord = append(word, c), true
		case inWord:
			words, word, inWord = append(words, string(word)), word[:0], false
		}
	}
	if inWord {
		words = append(words, string(word))
	}
	return words
}

// commandLine writes words so that a shell would read them back.
func commandLine(words []string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%"
	var line strings.Builder
	for _, word := range words {
		if word == "" || strings.Trim(word, plain) != "" {
			word = `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`, "$", `\$`, "`", "\\`").Replace(word) + `"`
		}
		line.WriteString(" " + word)
	}
	return line.String()
}
