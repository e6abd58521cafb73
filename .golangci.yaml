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
    rules:
      # An option of encoding/json/v2 that staticcheck does not know yet.
      - linters: [staticcheck]
        text: unknown `embed` tag option
      # envtest's Start fills the deprecated Args, and a second Start would add to them.
      - linters: [staticcheck]
        path: e2e/cluster/cluster\.go
        text: \.Args is deprecated
      # client-go's leader election takes no other recorder.
      - linters: [staticcheck]
        path: pkg/operator/lease\.go
        text: GetEventRecorderFor is deprecated
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [fleetops.dev]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
