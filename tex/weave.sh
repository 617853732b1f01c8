#!/usr/bin/env bash
# Weave the chapters, in the order of contents.txt, into build/skyweave.pdf.
# An overfull line or a broken reference is an error.
set -euo pipefail
out=build/book
mkdir -p $out
chapters=()
while read -r part names; do
    for name in part $names; do chapters+=("noweb/${part%:}/$name.nw"); done
done <tex/contents.txt
diff <(printf '%s\n' "${chapters[@]}" | sort) <(printf '%s\n' noweb/*/*.nw | sort) ||
    { echo "tex/contents.txt does not list the chapters that exist" >&2; exit 1; }

# The listings are what the command really prints.
listing() { build/bin/skyweave "${@:2}" >"$out/$1.txt"; }
listing help --help
listing keys ao --print-config
for command in ao pupil air hartmann hartmann-reduce kk mie sphere sphere-fit periodogram; do
    listing "$command-help" "$command" --help
done

rm -rf $out/try && cp -r tests/samples $out/try
for script in "$PWD"/tex/tutorial/*.sh; do
    (PATH=$PWD/build/bin:$PATH && cd $out/try && bash -e "$script" 2>&1) |
        grep -v '^device ' | fold -sw 98 >"$out/$(basename "$script" .sh)-printed.txt"
done

noweave -n -filter 'awk -f tex/names.awk' -index -filter 'awk -f tex/colour.awk' \
    "${chapters[@]}" >$out/chapters.tex
export TEXINPUTS=tex:figures:$out: max_print_line=200
latexmk -pdf -g -interaction=nonstopmode -halt-on-error -outdir=$out tex/skyweave.tex \
    >$out/latexmk.txt 2>&1 || { grep -A6 '^!' $out/skyweave.log >&2; exit 1; }
if grep -A1 -E '^Overfull|undefined|multiply defined' $out/skyweave.log >&2; then exit 1; fi
cp $out/skyweave.pdf build/skyweave.pdf
echo "wove build/skyweave.pdf"
