id: convolution
