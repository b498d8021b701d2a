# Runs the public self-check. The grade of record is computed elsewhere, on other cases.
name: Self-check
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  selfcheck:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Install NumPy and pytest
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install --quiet 'numpy>=2.4,<2.5' 'pytest>=9,<10' matplotlib @PACKAGES@
      - name: Check the answers
        shell: bash
        run: |
          # Nothing that the answers print is taken for a workflow command.
          token=$(python3 -c 'import secrets; print(secrets.token_hex())')
          echo "::stop-commands::$token"
          status=0
          "$RUNNER_TEMP/venv/bin/pytest" test_selfcheck.py 2>&1 | tee "$RUNNER_TEMP/log" || status=$?
          echo "::$token::"
          score=$(grep -aE '^Self-check score: [0-9./ ]+$' "$RUNNER_TEMP/log" | tail -n 1 || true)
          echo "## ${score:-The self-check did not finish}" >> "$GITHUB_STEP_SUMMARY"
          exit "$status"
