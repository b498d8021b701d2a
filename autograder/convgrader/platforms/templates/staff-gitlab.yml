# Grades the repositories in roster.csv with convgrader. For a private project that only staff
# can read. Start it with "New pipeline". It needs the masked variable STUDENT_REPOS_TOKEN, with
# read access to the students' repositories.
spec:
  # Each has a default, since a push would otherwise fail for the lack of it.
  inputs:
    assignment:
      description: The assignment's id
      default: ""
    ref:
      description: The branch or tag to grade
      default: main
    before:
      description: Take each last commit up to this time, as in 2027-03-31 17:00 Europe/Paris
      default: ""
    due:
      description: The due date, with its time zone, after which a commit is late
      default: ""
    late_penalty:
      description: What lateness costs, as in 10%/day
      default: ""
---
grade:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "web"
  # The script takes the inputs from here, so that no shell reads them as commands.
  variables:
    ASSIGNMENT: "$[[ inputs.assignment ]]"
    REF: "$[[ inputs.ref ]]"
    BEFORE: "$[[ inputs.before ]]"
    DUE: "$[[ inputs.due ]]"
    LATE_PENALTY: "$[[ inputs.late_penalty ]]"
  script:
    # Without Landlock, student code runs as another user, and this is what hides the course and
    # the job's own token from it.
    - chmod 700 . && { test ! -d "$PWD.tmp" || chmod 700 "$PWD.tmp"; }
    - (umask 022 && pip install --quiet grader/convgrader-*.whl)
    # git offers the token to this server alone, and never writes it down.
    - >-
      GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="credential.$CI_SERVER_URL.helper"
      GIT_CONFIG_VALUE_0='!f() { echo username=oauth2; echo password=$STUDENT_REPOS_TOKEN; }; f'
      convgrader checkout roster.csv submissions --ref "$REF" ${BEFORE:+--before "$BEFORE"}
    - unset STUDENT_REPOS_TOKEN
    - >-
      convgrader grade "$ASSIGNMENT" submissions --out grades --junit grades/report.xml
      ${DUE:+--due "$DUE"} ${LATE_PENALTY:+--late-penalty "$LATE_PENALTY"}
  artifacts:
    when: always
    access: developer
    paths: [grades]
    reports:
      junit: grades/report.xml
