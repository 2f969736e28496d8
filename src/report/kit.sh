#!/bin/sh
# Runs every case of this kit on a JVM, and compares what it prints with the permitted outputs.
#
#   sh run.sh java                  runs `java -cp CLASSPATH classcheck.Main`
#   sh run.sh timeout 10 myjvm -x   the same, with a time limit and other arguments
#
# What a failing case printed is left in its folder, as actual.txt.

[ $# -gt 0 ] || { echo "usage: sh run.sh JVM [ARGUMENT...]" >&2; exit 2; }
passed=0 failed=0

for source in "$(dirname "$0")"/*/source.case; do
  folder=${source%/*}
  class_path=$folder/case.jar
  [ -f "$class_path" ] || class_path=$folder/classes
  # Within a step, the lines of different threads may come in any order.
  "$@" -cp "$class_path" classcheck.Main </dev/null | awk '
    { sub(/\r$/, "") }
    /^thread [0-9]+: / { n = $2 + 0; held[n] = held[n] $0 "\n"; if (n > last) last = n; next }
    { for (n = 1; n <= last; n++) { printf "%s", held[n]; held[n] = "" } print }
  ' >"$folder/actual.txt" || { echo "cannot write $folder/actual.txt" >&2; exit 2; }
  for expected in "$folder"/expected-*.txt; do
    cmp -s "$expected" "$folder/actual.txt" && rm "$folder/actual.txt" && break
  done
  if [ -f "$folder/actual.txt" ]; then
    failed=$((failed + 1))
    echo "FAILED ${folder##*/}"
  else
    passed=$((passed + 1))
  fi
done

echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
