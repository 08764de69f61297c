version: "2"
run:
  tests: true
  timeout: 8m
linters:
  default: standard
  enable:
    - errorlint
    - exhaustive
    - misspell
    - revive
    - unconvert
  settings:
    exhaustive:
      check: [switch, map]
      default-signifies-exhaustive: true
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
formatters:
  enable:
    - gofmt
