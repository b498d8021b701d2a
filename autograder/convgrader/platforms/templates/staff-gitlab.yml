# Grades the repositories in roster.csv with convgrader. For a private project that only staff
# can read. Start it with "New pipeline". It needs the masked variable STUDENT_REPOS_TOKEN, with
# read access to the students' repositories.
variables:
  ASSIGNMENT:
    description: The assignment's id
  REF:
    description: The branch or tag to grade
    value: main

grade:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "web"
  script:
    # Without Landlock, student code runs as another user, and this is what hides the course and
    # the job's own token from it.
    - chmod 700 . && { test ! -d "$PWD.tmp" || chmod 700 "$PWD.tmp"; }
    - (umask 022 && pip install --quiet grader/convgrader-*.whl)
    # git offers the token to this server alone, and never writes it down.
    - >-
      GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="credential.$CI_SERVER_URL.helper"
      GIT_CONFIG_VALUE_0='!f() { echo username=oauth2; echo password=$STUDENT_REPOS_TOKEN; }; f'
      convgrader checkout roster.csv submissions --ref "$REF"
    - unset STUDENT_REPOS_TOKEN
    - convgrader grade "$ASSIGNMENT" submissions --out grades --junit grades/report.xml
  artifacts:
    when: always
    access: developer
    paths: [grades]
    reports:
      junit: grades/report.xml
