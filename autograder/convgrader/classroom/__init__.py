"""A whole class: parallel runs, regrades, deadlines and gradebooks."""
