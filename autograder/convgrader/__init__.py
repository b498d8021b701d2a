"""An autograding kit for teaching convolution."""

__version__ = "1.0.0"
