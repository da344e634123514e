version: "2"
linters:
  enable: [depguard, errorlint, gocognit, misspell, nilerr, revive, unconvert, unparam]
  settings:
    gocognit:
      min-complexity: 30
    # The layers of docs/architecture.md. Each rule denies the layers above its files. Tests may import upwards.
    depguard:
      rules:
        up-to-track:
          files: ["**/core/track/*.go", "!$test"]
          deny:
            - pkg: github.com/ebb/ebb/core/table
        up-to-table:
          files: ["**/core/{track,table}/*.go", "!$test"]
          deny:
            - pkg: github.com/ebb/ebb/core/internal/catalog
        up-to-catalog:
          files: ["**/core/{track,table,internal/catalog}/*.go", "!$test"]
          deny:
            - pkg: github.com/ebb/ebb/core/profile
            - pkg: github.com/ebb/ebb/core/internal/model
        up-to-profile-and-model:
          files: ["**/core/{track,table,internal/catalog,profile,internal/model}/*.go", "!$test"]
          deny:
            - pkg: github.com/ebb/ebb/core/internal/userstate
            - pkg: github.com/ebb/ebb/core/ifmm
            - pkg: github.com/ebb/ebb/core/internal/baseline
            - pkg: github.com/ebb/ebb/core/internal/listmodel
            - pkg: github.com/ebb/ebb/core/internal/cluster
        up-to-user-state:
          files:
            [
              "**/core/{track,table,internal/catalog,profile,internal/model,internal/userstate,ifmm,internal/baseline,internal/listmodel,internal/cluster}/*.go",
              "!$test",
            ]
          deny:
            - pkg: github.com/ebb/ebb/core/internal/ranker
            - pkg: github.com/ebb/ebb/core/internal/rerank
            - pkg: github.com/ebb/ebb/core/internal/replay
            - pkg: github.com/ebb/ebb/core/internal/search
        up-to-ranking:
          files:
            [
              "**/core/{track,table,internal/catalog,profile,internal/model,internal/userstate,ifmm,internal/baseline,internal/listmodel,internal/cluster,internal/ranker,internal/rerank,internal/replay,internal/search}/*.go",
              "!$test",
            ]
          deny:
            - pkg: github.com/ebb/ebb/core/build
            - pkg: github.com/ebb/ebb/core/internal/derived
        up-to-build-and-derived:
          files:
            [
              "**/core/{track,table,internal/catalog,profile,internal/model,internal/userstate,ifmm,internal/baseline,internal/listmodel,internal/cluster,internal/ranker,internal/rerank,internal/replay,internal/search,build,internal/derived}/*.go",
              "!$test",
            ]
          deny:
            - pkg: github.com/ebb/ebb/core/engine
            - pkg: github.com/ebb/ebb/core/eval
        shared-internal:
          files: ["**/internal/**", "!**/core/internal/**", "!**/wasm/internal/**", "!$test"]
          deny:
            - pkg: github.com/ebb/ebb/core/engine
            - pkg: github.com/ebb/ebb/core/eval
            - pkg: github.com/ebb/ebb/core/build
            - pkg: github.com/ebb/ebb/core/profile
            - pkg: github.com/ebb/ebb/core/ifmm
            - pkg: github.com/ebb/ebb/core/mix
        core-has-no-host:
          files: ["**/core/**", "!$test"]
          deny:
            - pkg: syscall/js
            - pkg: net/http
            - pkg: github.com/ebb/ebb/cmd
            - pkg: github.com/ebb/ebb/wasm
        module-excludes-builder:
          files: ["**/wasm/**", "**/core/{engine,importer,internal/derived}/*.go", "!$test"]
          deny:
            - pkg: github.com/ebb/ebb/core/build
            - pkg: github.com/ebb/ebb/core/eval
            - pkg: github.com/ebb/ebb/internal/logs
            - pkg: github.com/ebb/ebb/internal/siteindex
            - pkg: github.com/ebb/ebb/internal/plot
            - pkg: github.com/ebb/ebb/internal/simulate
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
formatters:
  enable: [gofmt]
run:
  allow-parallel-runners: true
