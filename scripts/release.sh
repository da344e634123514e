#!/usr/bin/env bash
# Writes dist/release: the command for each platform with the browser files
# embedded, an archive of only those files, and checksums. It requires a built dist/site.
# --starter adds a table from "ebb starter", which downloads ListenBrainz's dumps from URL or its default.
#
# usage: scripts/release.sh [--starter[=URL]] [VERSION [OS/ARCH...]]
set -euo pipefail
cd "$(dirname "$0")/.."

starter_command=()
case ${1:-} in
  --starter) starter_command=(starter) && shift ;;
  --starter=*) starter_command=(starter --source "${1#*=}") && shift ;;
esac
version=${1:-$(git describe --tags --always --dirty)}
platforms=("${@:2}")
[[ ${#platforms[@]} -gt 0 ]] || platforms=({linux,darwin,windows}/{amd64,arm64})
[[ -f dist/site/lib/ebb.js ]] || { echo "error: there is no dist/site; run ./build.sh first" >&2 && exit 1; }

output_directory=$PWD/dist/release
staging_directory=$(mktemp -d)
trap 'rm -rf "$staging_directory" cmd/ebb/site' EXIT
rm -rf "$output_directory" cmd/ebb/site
mkdir -p "$output_directory"
cp -R dist/site cmd/ebb/site
rm -rf cmd/ebb/site/examples

# create_archive NAME EXTENSION archives the staged directory NAME.
create_archive() {
  local name=$1 extension=$2
  cp LICENSE "$staging_directory/$name"
  if [[ $extension == zip ]]; then
    (cd "$staging_directory" && zip -qr "$output_directory/$name.zip" "$name")
  else
    tar -C "$staging_directory" -czf "$output_directory/$name.tar.gz" "$name"
  fi
}

# The table is built first, so that a failed download does not waste the compilation.
starter_directory=$staging_directory/ebb-starter
if [[ ${#starter_command[@]} -gt 0 ]]; then
  go run ./cmd/ebb "${starter_command[@]}" -o "$starter_directory/table.ebb"
  echo "table.ebb is built from the public listens of ListenBrainz (https://listenbrainz.org), which are CC0." >"$starter_directory/table-credit.txt"
  create_archive ebb-starter tar.gz
fi

for platform in "${platforms[@]}"; do
  os=${platform%/*} arch=${platform#*/}
  name=ebb-$os-$arch
  mkdir "$staging_directory/$name"
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -tags release -trimpath \
    -ldflags "-s -w -X main.version=$version" -o "$staging_directory/$name/" ./cmd/ebb
  create_archive "$name" "$([[ $os == windows ]] && echo zip || echo tar.gz)"
done

mkdir "$staging_directory/ebb-browser"
cp -R cmd/ebb/site "$staging_directory/ebb-browser"
[[ ! -d $starter_directory ]] || cp "$starter_directory"/table* "$staging_directory/ebb-browser/site"
create_archive ebb-browser tar.gz

cd "$output_directory"
shasum -a 256 ebb-* >SHA256SUMS
ls -l
