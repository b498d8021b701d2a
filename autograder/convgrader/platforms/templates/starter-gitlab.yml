# Runs the public self-check. The grade of record is computed elsewhere, on other cases.
selfcheck:
  image: python:3.12-slim
  timeout: 10 minutes
  script:
    - pip install --quiet 'numpy>=2.4,<2.5' 'pytest>=9,<10' matplotlib @PACKAGES@
    - pytest test_selfcheck.py --junitxml=report.xml
  artifacts:
    when: always
    reports:
      junit: report.xml
