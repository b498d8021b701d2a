"""Group work: who is in which group, and which group a submission is from."""
