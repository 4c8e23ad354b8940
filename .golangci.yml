version: "2"

run:
  build-tags: [hosts, sandbox]
  allow-parallel-runners: true

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign

  exclusions:
    presets:
      - std-error-handling # Close, Flush, Remove and Print

  settings:
    gocritic:
      disabled-checks:
        - argOrder # strings.Contains("abc", s[:1]) tests for a member of a set
    staticcheck:
      checks:
        - all
        - -QF1001 # a negated conjunction is often the clearer form
    nolintlint:
      require-explanation: true
      require-specific: true

    # Imports point down this list, or along one of its lines. Tests may reach further.
    #
    #   cmd/pmode  pkg/cli  pkg/readonly
    #   ui mcp install replay
    #   host/<name>
    #   host
    #   agent inspect
    #   session config decisionlog reviewer jsonfile
    #   gate
    #   rules harddeny plan followup
    #   effect classify
    #   catalog
    #   shell
    #   call mode text control
    #
    # Each rule keeps one line's packages out of every line below it.
    depguard:
      rules:
        command-line:
          list-mode: lax
          files:
            - "**/pkg/internal/**"
            - "**/pkg/readonly/**"
            - "!$test"
          deny:
            - pkg: github.com/pmode/pmode/pkg/cli
            - pkg: github.com/pmode/pmode/pkg/internal/hosttest
        features:
          list-mode: lax
          files:
            - "**/pkg/internal/{call,mode,text,control,shell,catalog,effect,classify,rules,harddeny,plan,followup,gate,session,config,decisionlog,reviewer,jsonfile,agent,inspect,host}/**"
            - "!$test"
          deny:
            - pkg: github.com/pmode/pmode/pkg/internal/ui
            - pkg: github.com/pmode/pmode/pkg/internal/mcp
            - pkg: github.com/pmode/pmode/pkg/internal/install
            - pkg: github.com/pmode/pmode/pkg/internal/replay
        hosts:
          list-mode: lax
          files:
            - "**/pkg/internal/host/*.go"
            - "!$test"
          deny:
            - pkg: github.com/pmode/pmode/pkg/internal/host/
        host:
          list-mode: lax
          files:
            - "**/pkg/internal/{call,mode,text,control,shell,catalog,effect,classify,rules,harddeny,plan,followup,gate,session,config,decisionlog,reviewer,jsonfile,agent,inspect}/**"
            - "!$test"
          deny:
            - pkg: github.com/pmode/pmode/pkg/internal/host
        agent:
          list-mode: lax
          files:
            - "**/pkg/internal/{call,mode,text,control,shell,catalog,effect,classify,rules,harddeny,plan,followup,gate,session,config,decisionlog,reviewer,jsonfile}/**"
            - "!$test"
          deny:
            - pkg: github.com/pmode/pmode/pkg/internal/agent
            - pkg: github.com/pmode/pmode/pkg/internal/inspect
        storage:
          list-mode: lax
          files:
            - "**/pkg/internal/{call,mode,text,control,shell,catalog,effect,classify,rules,harddeny,plan,followup,gate}/**"
            - "!$test"
          deny:
            - pkg: github.com/pmode/pmode/pkg/internal/session
            - pkg: github.com/pmode/pmode/pkg/internal/config
            - pkg: github.com/pmode/pmode/pkg/internal/decisionlog
            - pkg: github.com/pmode/pmode/pkg/internal/reviewer
            - pkg: github.com/pmode/pmode/pkg/internal/jsonfile
        gate:
          list-mode: lax
          files:
            - "**/pkg/internal/{call,mode,text,control,shell,catalog,effect,classify,rules,harddeny,plan,followup}/**"
            - "!$test"
          deny:
            - pkg: github.com/pmode/pmode/pkg/internal/gate
        policy:
          list-mode: lax
          files:
            - "**/pkg/internal/{call,mode,text,control,shell,catalog,effect,classify}/**"
            - "!$test"
          deny:
            - pkg: github.com/pmode/pmode/pkg/internal/rules
            - pkg: github.com/pmode/pmode/pkg/internal/harddeny
            - pkg: github.com/pmode/pmode/pkg/internal/plan
            - pkg: github.com/pmode/pmode/pkg/internal/followup
        analysis:
          list-mode: lax
          files:
            - "**/pkg/internal/{call,mode,text,control,shell,catalog}/**"
            - "!$test"
          deny:
            - pkg: github.com/pmode/pmode/pkg/internal/effect
            - pkg: github.com/pmode/pmode/pkg/internal/classify
        catalog:
          list-mode: lax
          files:
            - "**/pkg/internal/{call,mode,text,control,shell}/**"
            - "!$test"
          deny:
            - pkg: github.com/pmode/pmode/pkg/internal/catalog
        shell:
          list-mode: lax
          files:
            - "**/pkg/internal/{call,mode,text,control}/**"
            - "!$test"
          deny:
            - pkg: github.com/pmode/pmode/pkg/internal/shell

        # The gate and all below it decide from their arguments alone.
        pure:
          list-mode: lax
          files:
            - "**/pkg/internal/{call,mode,text,control,shell,catalog,effect,classify,rules,harddeny,plan,followup,gate}/**"
            - "!$test"
          allow: [net/netip, net/url]
          deny:
            - { pkg: os, desc: take what you need to know about the machine as an argument }
            - { pkg: net, desc: the gate never uses the network }
