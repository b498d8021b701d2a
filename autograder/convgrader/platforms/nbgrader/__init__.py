"""nbgrader's own commands and gradebook, on top of the confined grader."""
