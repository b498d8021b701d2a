"""An autograding kit for teaching convolution."""
