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
        SYNCD: ${{ steps.install.outputs.syncd }}
        COMMAND: ${{ inputs.command }}
        FOLDER: ${{ inputs.folder }}
        STRICT: ${{ inputs.strict }}
        AGENTS: ${{ inputs.agents }}
        SARIF: ${{ inputs.sarif }}
      run: |
        case "$COMMAND" in
          check) ;;
          render | adopt) exec "$SYNCD" -C "$FOLDER" "$COMMAND" ;;
          *) echo "::error::The input 'command' must be check, render or adopt." && exit 2 ;;
        esac
        check=("$SYNCD" -C "$FOLDER" check)
        [ "$STRICT" != true ] || check+=(--strict)
        [ -z "$AGENTS" ] || check+=(--agents "$AGENTS")
        [ -z "$SARIF" ] || "${check[@]}" --format sarif > "$SARIF" || true
        status=0
        "${check[@]}" --format github || status=$?
        if [ "$status" = 1 ]; then
          patch=$("$SYNCD" -C "$FOLDER" render --dry-run 2> /dev/null) || true
          if [ -n "$patch" ]; then
            fence='```'
            while [[ "$patch" == *"$fence"* ]]; do fence+='`'; done
            printf '%s\n' "Without syncd, give this patch to \`git apply\`:" "" \
              "${fence}diff" "$patch" "$fence" >> "$GITHUB_STEP_SUMMARY"
            echo "The patch is in this job's summary."
          fi
        fi
        exit "$status"
