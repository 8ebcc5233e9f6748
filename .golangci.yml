version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - funlen
    - intrange
    - misspell
    - modernize
    - nilerr
    - revive
    - unconvert
    - wastedassign
  settings:
    misspell:
      ignore-rules: [rela] # ELF's name for a relocation with an addend
    funlen:
      lines: 100
      statements: 70
  exclusions:
    generated: strict
    presets:
      - std-error-handling
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable:
    - gofmt
