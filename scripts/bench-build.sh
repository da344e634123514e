#!/usr/bin/env bash
# Measures ebb build. It needs dist/ebb and GNU time. docs/speed.md has the results.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
ebb=$root/dist/ebb
temp_directory=$(mktemp -d)
trap 'rm -rf "$temp_directory"' EXIT

print_usage() {
  cat <<'END'
usage: scripts/bench-build.sh duckdb LOG          compare with DuckDB, which must be on PATH
       scripts/bench-build.sh scale MILLIONS...   measure on MILLIONS million plays, streamed from the simulator
       scripts/bench-build.sh sizes LOG [SIZE...] evaluate a table of each SIZE on held-out listeners
END
}

time_format='%e %U %S %M'

# print_time NAME FILE prints the elapsed time, CPU time and peak memory that GNU time wrote to FILE.
print_time() {
  awk -v name="$1" '{ printf "%-28s %7.1f s %7.1f s of CPU %6d MB\n", name, $1, $2 + $3, $4 * 1024 / 1e6 }' "$2"
}

# measure_command NAME COMMAND...
measure_command() {
  env time -o "$temp_directory/time" -f "$time_format" "${@:2}" >"$temp_directory/output" 2>&1 || { cat "$temp_directory/output" && exit 1; }
  print_time "$1" "$temp_directory/time"
}

compare_duckdb() {
  EBB_LOG=$1 measure_command "DuckDB, pairs only" duckdb -f "$root/scripts/pairs.sql"
  measure_command "ebb build --no-ranker" "$ebb" build "$1" --no-ranker -o "$temp_directory/table.ebb"
  measure_command "ebb build" "$ebb" build "$1" -o "$temp_directory/table.ebb"
}

# The log is never written to disk. The build's time includes any wait for the simulator, which runs beside it.
measure_scaling() {
  for millions; do
    env time -o "$temp_directory/simulator-time" -f "$time_format" \
      "$ebb" sample --plays "${millions}000000" --listeners "${millions}000" --tracks $((millions * 63000)) |
      measure_command "$millions million plays" "$ebb" build - -o "$temp_directory/table.ebb"
    print_time "  the simulator" "$temp_directory/simulator-time"
    grep -E '^(read |dropped|kept|covered|wrote)' "$temp_directory/output"
  done
}

evaluate_sizes() {
  local sizes=("${@:2}")
  [[ ${#sizes[@]} -gt 0 ]] || sizes=(100kB 250kB 500kB 1MB 5MB)
  for size in "${sizes[@]}"; do
    echo "--max-size $size"
    "$ebb" build "$1" --max-size "$size" -o "$temp_directory/table.ebb" 2>&1 | grep -E '^(kept|covered|wrote)'
    "$ebb" eval "$1" --max-size "$size" --run replay --methods unfitted 2>/dev/null | grep -E '^(Method|unfitted)'
  done
}

case ${1:-}:$# in
  *:[01]) print_usage >&2 && exit 2 ;;
  duckdb:2) compare_duckdb "$2" ;;
  scale:*) measure_scaling "${@:2}" ;;
  sizes:*) evaluate_sizes "${@:2}" ;;
  *) print_usage >&2 && exit 2 ;;
esac
