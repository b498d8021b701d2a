"""Running student code in a confined process that returns plain values."""
