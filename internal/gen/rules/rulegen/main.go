// Rulegen compiles files in the rule language to one Go file.
//
//	rulegen -package NAME -receiver TYPE [-rewrite] [-import PATH]... -o FILE RULES...
package main

import (
	"flag"
	"log"
	"os"

	"lucc/internal/gen/rules"
)

func main() {
	var config rules.Config
	flag.StringVar(&config.Package, "package", os.Getenv("GOPACKAGE"), "the package of the output")
	flag.StringVar(&config.Receiver, "receiver", "", "the type that gets the methods")
	flag.BoolVar(&config.Rewrite, "rewrite", false, "the rules rewrite values, rather than select instructions")
	flag.Func("import", "a package that the rules use", func(path string) error {
		config.Imports = append(config.Imports, path)
		return nil
	})
	output := flag.String("o", "", "the file to write")
	flag.Parse()
	log.SetFlags(0)
	if err := run(config, flag.Args(), *output); err != nil {
		log.Fatal(err)
	}
}

func run(config rules.Config, files []string, output string) error {
	var matchers []*rules.Matcher
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		if matchers, err = rules.Parse(matchers, file, string(text)); err != nil {
			return err
		}
	}
	source, err := rules.Generate(config, matchers)
	if err != nil {
		return err
	}
	return os.WriteFile(output, source, 0o666)
}
