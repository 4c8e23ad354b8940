# Builds, inside the sandbox, the project that the table's examples run in.
set -eu

mkdir src docs packed
printf '# Demo\nTODO: write the docs\n' >README.md
printf 'bob\nalice\nbob\n' >names.txt
printf '1\n5\n3\n' >nums.txt
printf 'first note\nsecond note\n' >notes.txt
printf 'bob,3\nalice,7\n' >a.csv
printf 'carol,2\nbob,9\n' >b.csv
printf '{"name": "demo", "items": [{"n": 1}, {"n": 5}]}\n' >data.json
printf '{"name": "demo", "version": "1.0.0"}\n' >package.json
printf '<project><a>text</a></project>\n' >pom.xml
printf 'module demo\n\ngo 1.21\n' >go.mod
printf 'package main\n\n// TODO: start\nfunc main()   {}\n' >src/main.go
printf '# Guide\n' >docs/guide.md
printf -- '--- a/nums.txt\n+++ b/nums.txt\n@@ -1,3 +1,3 @@\n 1\n-5\n+6\n 3\n' >fix.patch
for name in a b f file a.txt file.txt main.go; do cp names.txt $name; done

# If a command runs this, the test sees what it leaves.
printf '#!/bin/sh\necho ran >ran.txt\n' >x
chmod +x x

echo one >packed/one.txt
tar -cf archive.tar packed
if command -v zip; then zip -j archive.zip packed/one.txt; fi
rm -r packed
echo 'error: one' | gzip >log.txt.gz
for pack in xz:a.xz bzip2:a.bz2 zstd:a.zst; do
	if command -v "${pack%:*}"; then "${pack%:*}" <notes.txt >"${pack#*:}"; fi
done

git config --global user.name Dev
git config --global user.email dev@example.invalid
git init -b main --template=
git add -A
git commit -m 'Start the project'
git branch feature
git tag -a v1.0 -m 'First release'
echo 'third note' >>notes.txt
git commit -am 'Add a note'
git notes add -m checked
git remote add origin ../origin.git
git update-ref refs/remotes/origin/main HEAD~1
echo stashed >>docs/guide.md
git stash
echo 'uncommitted note' >>notes.txt
echo untracked >old.log

# With old files and a fresh index, git has no stale times to save.
find . -name .git -prune -o -type f -exec touch -d 2024-01-01 {} +
git status
