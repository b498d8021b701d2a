"""A whole class: parallel runs, regrades, deadlines and the output folder."""
