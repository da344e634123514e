#!/usr/bin/env bash
# Builds, serves and tests Ebb. It needs Go and Node, and installs the rest.
set -euo pipefail
caller=$PWD
cd "$(dirname "$0")"

usage() {
  cat <<'END'
usage: ./build.sh                        build dist/ebb, dist/lib and dist/site
       ./build.sh cli | lib | site       build one of them
       ./build.sh serve [--table FILE]   build, and serve the app on localhost
       ./build.sh release                write archives of the command to dist/release
       ./build.sh lint                   lint and type-check
       ./build.sh test                   build, lint, and run the tests
       ./build.sh test-installs          test each way of installing, outside the checkout
       ./build.sh bench [NAME [ARG...]]  run the main benchmarks, or the named one in bench/
END
}

golangci_version=2.16.0

install_packages() {
  local folder=${1:-.}
  [[ $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]] || npm ci --prefix "$folder" --ignore-scripts
}

golangci() {
  if [[ $(golangci-lint version --short 2>/dev/null) != "$golangci_version" ]]; then
    PATH=$PWD/.cache/golangci-$golangci_version:$PATH
    [[ -x ${PATH%%:*}/golangci-lint ]] ||
      GOBIN=${PATH%%:*} GOOS='' GOARCH='' go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci_version"
  fi
  golangci-lint "$@"
}

build_cli() {
  go build -trimpath -o dist/ebb ./cmd/ebb
}

build_lib() {
  install_packages
  node wasm/build.mjs
}

build_site() {
  install_packages
  node site/build.mjs
}

build() {
  build_cli
  build_lib
  build_site
}

serve() {
  build
  local root=$PWD
  cd "$caller"
  exec "$root/dist/ebb" serve "$root/dist/site" "$@"
}

lint() {
  install_packages
  golangci run ./...
  GOOS=js GOARCH=wasm golangci run ./wasm/...
  npx biome check --error-on-warnings
  npx tsc --noEmit --emitDeclarationOnly false
  npx tsc --project site
}

run_tests() {
  build
  lint
  node test/install-browsers.mjs
  node test/install-supysonic.mjs
  go test ./...
  # shellcheck disable=SC2046 # Test files have no spaces in their names.
  node --test --test-concurrency=1 $(find wasm site test -name '*.test.mjs' -not -path '*/node_modules/*' -not -path 'test/install/*')
}

test_installs() {
  build
  install_packages test/install
  node test/install-browsers.mjs
  node --test --test-concurrency=1 test/install/*.test.mjs
}

bench() {
  local names=(targets calls commands) root=$PWD
  if [[ ${1:--} != -* ]]; then
    names=("$1")
    shift
  fi
  build_cli
  build_lib
  install_packages bench
  node test/install-browsers.mjs
  cd "$caller"
  for name in "${names[@]}"; do
    node "$root/bench/$name.mjs" "$@"
  done
}

case ${1:-build} in
  build) build ;;
  cli | lib | site) "build_$1" ;;
  serve) serve "${@:2}" ;;
  lint) lint ;;
  test) run_tests ;;
  test-installs) test_installs ;;
  bench) bench "${@:2}" ;;
  release) build && scripts/release.sh "${@:2}" ;;
  help | -h | --help) usage ;;
  *) usage >&2 && exit 2 ;;
esac
