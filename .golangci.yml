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
      # OpenShift's releases are a range, of which a rule names the few that differ.
      ignore-enum-types: facts\.Release$|jsontext\.Kind$
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
formatters:
  enable:
    - gofmt
