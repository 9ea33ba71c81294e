#!/bin/bash
# The record of how the archives in 0.1.0/ were made. Do not run it to replace them.
# Usage: make-0.1.0.sh VENV_WITH_THE_RELEASE NEW_FOLDER
set -eu
BASE=/tmp/syncd-stored VENV=/tmp/syncd-release OUT=$(realpath -m "$2")
mkdir "$OUT" "$BASE"; ln -sT "$1" $VENV
trap 'rm -rf $BASE $VENV' EXIT
unset "${!XDG_@}" "${!GIT_@}" "${!CLAUDE_@}" "${!CODEX_@}" "${!COPILOT_@}" "${!GEMINI_@}" "${!OPENCODE_@}" "${!PI_@}"
export HOME=$BASE/home GIT_CONFIG_NOSYSTEM=1 GIT_{AUTHOR,COMMITTER}_{NAME=Test,EMAIL=test@example.invalid}
umask 022

ALL='"claude", "codex", "cursor", "copilot", "gemini", "opencode", "pi"'
syncd() { $VENV/bin/python -I -m syncd "$@"; }
put() { mkdir -p "$(dirname "$1")"; printf '%b\n' "$2" > "$1"; }
rule() { put ".syncd/rules/$1.md" "${3:+---\n$3\n---\n}$2"; }
own() { put ".syncd/local/$1.md" "${3:+---\n$3\n---\n}$2"; }
config() { put .syncd/config.toml "version = 1\nagents = [$1]${2:+\n$2}"; }
edit() { grep -q "$2" "$1"; sed -i --follow-symlinks "s/$2/$3/" "$1"; }
commit() { git add --all; git commit --quiet --message Change; }
repository() { git init --quiet --template= --initial-branch=main "$1"; cd "$1"; }
start() { cd /; rm -rf $BASE; mkdir -p "$HOME"; repository $BASE/project; syncd init; }
copy() { rm -rf "${BASE:?}/$1"; mkdir "$BASE/$1"; tar -c --exclude=.git --exclude=.state --exclude=.local . | tar -xp -C "$BASE/$1"; }
store() { tar -C $BASE --sort=name --owner=0 --group=0 --numeric-owner -c . | gzip -9n > "$OUT/$1.tar.gz"; }

start
config "$ALL" 'exclude = ["fixtures/**"]\noverflow = "pointer"\ntwin = "copy"\non_edit = "hold"\n[codex]\nbudget = 32768\n[copilot]\nroot_file = true\n[findings]\ntoo-long = "off"'
put api/app.py pass; put web/app.ts 'export {};'; put fixtures/AGENTS.md 'A fixture.'
put docs/guide.md 'Keep the guide short.'
rule 10-style '# Style\n\nUse tabs.\n\n- Grüße, 日本語 and {{ x }} stay.\n- See [the guide](docs/guide.md).' 'pin: true'
rule api/errors 'Return problem details.' 'folder: api\npriority: 5'
rule python 'Annotate every function.' 'folder: api\npaths: ["**/*.{py,pyi}"]\ndescription: Python style'
rule web 'Prefer const.' 'paths: ["web/**"]'
rule migrations 'Make migrations reversible.' 'when: writing a migration'
rule guide '' 'include: docs/guide.md'
for agent in claude codex cursor copilot gemini opencode; do rule "only/$agent" "Only for $agent." "agents: [$agent]"; done
git add --all; syncd render; commit; store team
edit AGENTS.md 'Use tabs.' 'Use wide tabs.'
edit .claude/rules/python.md 'Annotate every' 'Annotate each public'
edit .cursor/rules/web.mdc 'Prefer const.' 'Prefer const always.'
printf '\nLog each request.\n' >> api/CLAUDE.md
store team-edited

start
config '"claude", "codex"' '[codex]\nbudget = 4096'
put api/app.py pass
rule pinned 'Never push to main.' 'pin: true'
rule long "$(for n in $(seq 40); do printf '## Topic %s\n\nParagraph %s says at some length what the team has agreed on about this one topic, and why.\n\n' $n $n; done)" 'priority: -1'
rule api 'Return problem details.' 'folder: api'
syncd render; test -f AGENTS.override.md; commit; store budget
edit AGENTS.override.md 'Paragraph 1 says' 'Paragraph 1 now says'; store budget-edited

start
config '"claude", "codex", "gemini"' 'twin = "link"'
put api/app.py pass; rule style 'Use tabs.'; rule api 'Return problem details.' 'folder: api'
syncd render; test -L CLAUDE.md; commit; store link
edit CLAUDE.md 'Use tabs.' 'Use wide tabs.'; store link-edited

start
rule style 'Use tabs.'; syncd render
printf '\n<!-- BEGIN:other -->\nText of another tool.\n<!-- END:other -->\n' >> AGENTS.md
syncd render; commit; store other-tool
edit CLAUDE.md 'Use tabs.' 'Use wide tabs.'; store other-tool-edited

start
rule markers 'An output looks like this:\n\n```markdown\n<!-- syncd:rule style 3daa3daa6bb3 -->\n\nAn example.\n\n<!-- syncd:end -->\n```\n\nLeave the comments alone.'
rule style 'Use tabs.'; syncd render; commit; store fence
edit AGENTS.md 'Leave the comments' 'Leave those comments'; store fence-edited

start
rule style 'Use tabs.'
put .syncd/skills/deploy/SKILL.md '---\nname: deploy\ndescription: Ships a release.\n---\nBuild.\n\nThen push.'
put .syncd/skills/deploy/bin/go.sh '#!/bin/sh\necho go'; chmod +x .syncd/skills/deploy/bin/go.sh
put .syncd/skills/deploy/logo.png '\x89PNG\0\xff'
syncd render; commit; store skills
edit .claude/skills/deploy/SKILL.md 'Build.' 'Build twice.'
put .agents/skills/deploy/notes.md 'A new page.'; store skills-edited

start
repository $BASE/acme
put rules/reviews.md 'Review every change.'; put rules/unwanted.md 'Switched off.'
put rules/naming.md 'Name things well.'; put LICENSE 'A licence.'; commit
cd $BASE/project; rule style 'Use tabs.'
syncd pack add ../acme --ref main --name acme
echo 'off = ["unwanted"]' >> .syncd/config.toml; rule packs/acme/naming 'Name things our way.'
syncd render; commit; store pack
edit AGENTS.md 'Review every change.' 'Review every change twice.'; store pack-edited

start
config "$ALL"; put api/app.py pass; rule style 'Use tabs.'; syncd render; commit
put "$HOME/.codex/config.toml" "[projects.\"$BASE/project\"]\ntrust_level = \"trusted\""
put .git/info/exclude '/scratch.txt'; put scratch.txt 'PRIVATE scratch.'
own me 'PRIVATE port is 5433.'; own api 'PRIVATE api note.' 'folder: api'
own python 'PRIVATE python note.' 'paths: ["**/*.py"]'
syncd render; store personal
edit CLAUDE.local.md 5433 6000
edit .claude/rules/syncd-local/python.md 'python note' 'python remark'
edit api/GEMINI.personal.md 'api note' 'api remark'; store personal-edited

start
cd "$HOME"; mkdir -p .codex .copilot .gemini .config/opencode .pi/agent
put .claude/CLAUDE.md 'Answer in few words.'
put .gemini/GEMINI.md '## Gemini Added Memories\n\n- The user likes tea.'
copy before; syncd init --user
put .config/syncd/rules/python.md '---\npaths: ["**/*.py"]\n---\nAnnotate every function.'
put .config/syncd/rules/migrations.md '---\nwhen: writing a migration\n---\nMake migrations reversible.'
put .config/syncd/rules/codex.md '---\nagents: [codex]\n---\nOnly for codex.'
copy between; syncd render --user; store user
edit .codex/AGENTS.md 'few words' 'very few words'; store user-edited

start; syncd undo
put AGENTS.md 'Run the tests.\r\n\r'; chmod 600 AGENTS.md; ln -s AGENTS.md CLAUDE.md
put .cursorrules 'Use tabs.'; chmod 755 .cursorrules; put api/CLAUDE.md 'Return problem details.'
commit; copy before; syncd init; store undo-init
for command in adopt 'render --force' eject; do
  start; rule style 'Use tabs.'; rule api 'Return problem details.' 'folder: api'; put api/app.py pass
  put .syncd/skills/deploy/SKILL.md '---\nname: deploy\ndescription: Ships a release.\n---\nBuild.'
  put .syncd/skills/deploy/go.sh 'echo go'; chmod +x .syncd/skills/deploy/go.sh
  syncd render; commit; edit AGENTS.md 'Use tabs.' 'Use wide tabs.'
  copy before; syncd $command; store "undo-${command#render --}"
done

start; rule style 'Use tabs.'; rule api 'Return problem details.' 'folder: api'; put api/app.py pass
syncd render; commit; rule style 'Use spaces.'; rule api 'Return plain errors.' 'folder: api'; copy before
$VENV/bin/python -I - render <<'PYTHON' || test $? = 9
import os
from syncd import cli
from syncd.writing import steps
step = steps._step
steps._step = lambda run, number, *rest: os._exit(9) if number == 2 else step(run, number, *rest)
cli.main()
PYTHON
store interrupted

start; rule style 'Use tabs.'; syncd render; commit
put .git/hooks/pre-commit '#!/bin/sh\necho ran > .git/own-hook-ran'; chmod +x .git/hooks/pre-commit
put .claude/settings.local.json '{"model": "opus"}'
syncd hook install; store hooks
start; rule style 'Use tabs.'; syncd render; commit
put .git/hooks/pre-commit '#!/usr/bin/env -S awk -f\nBEGIN { print "ran" > ".git/own-hook-ran" }'; chmod +x .git/hooks/pre-commit
syncd hook install git; test -f .git/hooks/pre-commit.before-syncd; store hooks-moved

start; rule style 'Use tabs.'; syncd render; commit
syncd init --user; syncd add; syncd add --user; store daemon
