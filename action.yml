name: syncd
description: Check that every coding agent gets its instructions, or render them from .syncd/

inputs:
  command:
    description: check, render or adopt. The last two change files, and commit nothing.
    default: check
  folder:
    description: The project's folder, from the workspace.
    default: .
  strict:
    description: With check, fail on warnings too.
    default: "false"
  agents:
    description: With check, judge only these agents, as in claude,codex.
    default: ""
  sarif:
    description: With check, also write the findings to this file as SARIF.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - id: install
      name: Install syncd
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # Without update-environment, nothing else tells a Linux Python where its library is.
        export LD_LIBRARY_PATH="${PYTHON%/*/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        home="$RUNNER_TEMP/syncd"
        [ -d "$home" ] || "$PYTHON" -I -m venv "$home"
        bin="$home/bin"
        [ -d "$bin" ] || bin="$home/Scripts"
        "$bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "syncd=$bin/syncd" >> "$GITHUB_OUTPUT"

    - name: Run syncd
      shell: bash
      # Inputs reach the script as variables, so that none of them is read as shell.
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        SYNCD: ${{ steps.install.outputs.syncd }}
        COMMAND: ${{ inputs.command }}
        FOLDER: ${{ inputs.folder }}
        STRICT: ${{ inputs.strict }}
        AGENTS: ${{ inputs.agents }}
        SARIF: ${{ inputs.sarif }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/*/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        work=$(mktemp -d "$RUNNER_TEMP/syncd.XXXXXX")
        trap 'rm -rf "$work"' EXIT

        # Shows standard input as text. The runner obeys "::" at a line's start, and "##[" anywhere.
        show() {
          token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
          echo "::stop-commands::$token"
          cat
          printf '\n::%s::\n' "$token"
        }

        annotate() {
          message=${1//'%'/%25}
          message=${message//$'\r'/%0D}
          printf '::error title=syncd::%s\n' "${message//$'\n'/%0A}"
        }

        # Leaves a whole document or no file: an older one must not be uploaded for this commit.
        write_sarif() {
          [ ! -f "$SARIF" ] || rm -f -- "$SARIF" || return
          "${syncd[@]}" "${arguments[@]}" --format sarif > "$work/sarif" 2> /dev/null || true
          "$PYTHON" -I -m json.tool "$work/sarif" > /dev/null 2>&1 || return
          mkdir -p -- "$(dirname -- "$SARIF")" || return
          # noclobber writes through no link that the commit has put there.
          (set -o noclobber && cat "$work/sarif" > "$SARIF") && return
          [ ! -f "$SARIF" ] || rm -f -- "$SARIF"
          return 1
        }

        # Adds a command's patch to the summary, under a lead-in. Fails if there is none.
        offer_patch() {
          lead_in=$1
          shift
          "${syncd[@]}" "$@" --dry-run > "$work/patch" 2> /dev/null || true
          [ -s "$work/patch" ] || return 1
          # The fence is longer than any run of backticks in the patch.
          fence=$({ echo '``'; LC_ALL=C tr -cs '`' '\n' < "$work/patch"; } | LC_ALL=C sort | tail -n 1)'`'
          {
            printf '%s\n' "$lead_in, give this patch to \`git apply\`:" "" "${fence}diff"
            cat "$work/patch"
            printf '%s\n' "$fence"
          } > "$work/summary"
          # The runner would drop a larger summary whole.
          if [ "$(cat "$work/summary" "$GITHUB_STEP_SUMMARY" 2> /dev/null | wc -c)" -gt 1048000 ]; then
            obstacle="is too large for this job's summary"
          elif grep -qF '[redacted]' "$work/patch"; then
            obstacle="hides a secret, so it cannot be applied"
          else
            cat "$work/summary" >> "$GITHUB_STEP_SUMMARY"
            echo "The patch is in this job's summary."
            return
          fi
          echo "The patch $obstacle. Run \`syncd $*\` in the project's folder." |
            tee -a "$GITHUB_STEP_SUMMARY"
        }

        # An edit goes into the source. Where only a person can choose, each side gets a patch.
        offer_patches() {
          if ! grep -qaE '^::error title=syncd edited' "$work/out"; then
            offer_patch "Without syncd" render || true
          elif grep -qa 'git fetch --unshallow' "$work/out" || ! offer_patch "Without syncd" adopt; then
            offer_patch "To keep what the outputs say" adopt --keep output || true
            offer_patch "To keep what the source says" render --force || true
          fi
        }

        # A shallow checkout cannot tell an edited output from a stale one. Fetch more only for that.
        deepen() {
          [ "$(git -C "$FOLDER" rev-parse --is-shallow-repository 2> /dev/null)" = true ] || return 0
          "${syncd[@]}" check --format json > "$work/out" 2> /dev/null && return
          grep -qa 'git fetch --unshallow' "$work/out" || return 0
          GIT_TERMINAL_PROMPT=0 git -C "$FOLDER" fetch --quiet --unshallow 2>&1 | show || true
        }

        syncd=("$SYNCD" -C "$FOLDER")
        deepen
        arguments=("$COMMAND")
        status=0
        case "$COMMAND" in
          check) ;;
          render | adopt)
            "${syncd[@]}" "${arguments[@]}" 2>&1 | show || status=$?
            [ "$status" = 0 ] || annotate "syncd $COMMAND failed in '$FOLDER'. The log says why."
            exit "$status"
            ;;
          *) annotate "The input 'command' must be check, render or adopt." && exit 2 ;;
        esac

        [ "$STRICT" != true ] || arguments+=(--strict)
        [ -z "$AGENTS" ] || arguments+=(--agents "$AGENTS")
        # With CI set, the log would get the patch that goes into the summary.
        CI='' "${syncd[@]}" "${arguments[@]}" --format github > "$work/out" 2> "$work/err" || status=$?
        annotation='^::(error|warning|notice) title=syncd'
        if ! grep -aE "$annotation" "$work/out" && [ "$status" != 0 ]; then
          annotate "$(tail -c 4000 "$work/err")"
        fi
        { cat "$work/err"; grep -avE "$annotation" "$work/out" || true; } | show
        [ "$status" != 1 ] || offer_patches
        if [ -n "$SARIF" ] && ! write_sarif 2> "$work/err"; then
          annotate "No SARIF was written to '$SARIF'. $(cat "$work/err")"
          exit 2
        fi
        exit "$status"
