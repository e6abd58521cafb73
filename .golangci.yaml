version: "2"
run:
  timeout: 30m
  allow-serial-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    misspell:
      ignore-rules: [cancelled]
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      disable: [float-compare, require-error]
  exclusions:
    presets: [comments, std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [fleetops.dev]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
