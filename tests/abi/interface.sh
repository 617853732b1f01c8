#!/usr/bin/env bash
# interface.sh LIBRARY HEADERS: print the library's interface in abigail's XML.
# It is each exported or inline function, with the types that the public headers
# give it. The library's own debugging information would not do: it points into the
# chapters, so abigail cannot tell a public type there from a private one.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
{
    echo '#include <skyweave/skyweave.h>'
    {
        nm -Dj --defined-only "$1"
        cat "$2"/skyweave/*.h | tr '\n' ' ' | grep -oP 'SW_INLINE [^(;#]*?\K\bsw_\w*[a-z0-9](?=\()'
    } | LC_ALL=C sort -u | sed 's/.*/__typeof__(&) *has_&;/'
} >"$work/interface.c"
headers=$(realpath "$2")
cd "$work"
cc -std=c11 -g -shared -fPIC -I"$headers" interface.c -o interface.so
abidw --no-corpus-path --no-comp-dir-path --no-show-locs --no-architecture \
    --no-elf-needed --type-id-style hash interface.so
