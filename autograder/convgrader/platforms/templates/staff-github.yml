# Grades the repositories in roster.csv. For a private repository that only staff can read.
# It needs the secret STUDENT_REPOS_TOKEN, with read access to the students' repositories.
name: Grade
on:
  workflow_dispatch:
    inputs:
      assignment:
        description: The assignment's id
        required: true
      ref:
        description: The branch or tag to grade
        default: main
      before:
        description: Take each last commit up to this time, as in 2027-03-31 17:00 Europe/Paris
      due:
        description: The due date, with its time zone, after which a commit is late
      late_penalty:
        description: What lateness costs, as in 10%/day
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Install convgrader
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install --quiet grader/convgrader-*.whl
      # The only step that has the token. It runs no student code and writes no credential,
      # and git offers the token to this server alone.
      - name: Fetch the students' repositories
        env:
          REF: ${{ inputs.ref }}
          BEFORE: ${{ inputs.before }}
          STUDENT_REPOS_TOKEN: ${{ secrets.STUDENT_REPOS_TOKEN }}
        run: |
          export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="credential.$GITHUB_SERVER_URL.helper"
          export GIT_CONFIG_VALUE_0="!f() { echo username=x-access-token; echo password=\$STUDENT_REPOS_TOKEN; }; f"
          "$RUNNER_TEMP/venv/bin/convgrader" checkout roster.csv submissions --ref "$REF" \
            ${BEFORE:+--before "$BEFORE"}
      - name: Grade
        env:
          ASSIGNMENT: ${{ inputs.assignment }}
          DUE: ${{ inputs.due }}
          LATE_PENALTY: ${{ inputs.late_penalty }}
        run: |
          "$RUNNER_TEMP/venv/bin/convgrader" grade "$ASSIGNMENT" submissions --out grades \
            ${DUE:+--due "$DUE"} ${LATE_PENALTY:+--late-penalty "$LATE_PENALTY"} \
            --junit grades/report.xml --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: always()
        with:
          name: grades
          path: grades
