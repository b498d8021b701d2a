"""An autograding kit for teaching convolution."""

__version__ = "0.4.0"
