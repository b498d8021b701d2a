title: Real layers
total_points: 100
question_points: 0 # marked by staff, on top of total_points
quiz_points: 0 # for the paper quiz, also on top
quiz: {by_hand: [conv2d, maxpool_backward], own_code: im2col}
charge_once: true # an exercise keeps its points when only one in its may_call is wrong
slip_shares: [0.6, 0.35] # the least that an exercise keeps with one known slip, and with two
named_share: 0.35 # the least that any other real attempt keeps if its mistake is named
forbidden:
  - numpy.correlate
  - numpy.convolve
  - numpy.ma.correlate
  - numpy.ma.convolve
  - numpy.polymul
  - numpy.poly1d
  - numpy.polynomial.polynomial.polymul
  - numpy._core.multiarray.correlate
  - numpy._core.multiarray.correlate2
  - scipy
  - torch
  - torch.autograd
  - torch.nn.functional.unfold
  - torch.nn.functional.fold

limits:
  cpu_seconds: 10 # for each exercise; one call may take a fifth
  wall_seconds: 30
  memory_mb: 256
  output_kb: 2
  result_mb: 8
  scratch_mb: 16
  submission_mb: 50

exercises:
  im2col:
    criteria:
      worked-example: {points: 1, title: "The handout's worked example"}
      baseline: {points: 4, title: "Square float images, 3x3 kernel, stride 1, padding 1"}
      non-square: {points: 1, title: "Wide and tall images"}
      single: {points: 1, title: "A single image or channel"}
      no-padding: {points: 3, title: "No padding, and the default arguments"}
      wide-padding: {points: 1, title: "Padding of 2 or more"}
      stride: {points: 1, title: "Strides that divide evenly"}
      stride-remainder: {points: 1, title: "Strides that leave a remainder"}
      dilation: {points: 2, title: "Dilation of 2 or more"}
      per-axis: {points: 1, title: "Different settings for rows and columns"}
      kernel-sizes: {points: 1, title: "Other kernel sizes, from 1x1 up"}
      non-square-kernel: {points: 1, title: "Wide and tall kernels"}
      integer-image: {points: 1, title: "Integer images (int64 and uint8)"}
      view: {points: 1, title: "Images that are non-contiguous views"}
      mixed: {points: 1, title: "Several of these at once"}
      arguments-unchanged: {points: 1, title: "Arguments are left unchanged"}

  col2im:
    may_call: [im2col]
    criteria:
      worked-example: {points: 1, title: "The handout's worked example"}
      baseline: {points: 6, title: "Square float images, 3x3 kernel, stride 1, padding 1"}
      non-square: {points: 1, title: "Wide and tall images"}
      single: {points: 1, title: "A single image or channel"}
      no-padding: {points: 3, title: "No padding, and the default arguments"}
      wide-padding: {points: 1, title: "Padding of 2 or more"}
      stride: {points: 1, title: "Strides that divide evenly"}
      stride-remainder: {points: 1, title: "Strides that leave a remainder"}
      dilation: {points: 2, title: "Dilation of 2 or more"}
      per-axis: {points: 1, title: "Different settings for rows and columns"}
      kernel-sizes: {points: 1, title: "Other kernel sizes, from 1x1 up"}
      non-square-kernel: {points: 1, title: "Wide and tall kernels"}
      mixed: {points: 1, title: "Several of these at once"}
      arguments-unchanged: {points: 1, title: "Arguments are left unchanged"}

  conv2d:
    may_call: [im2col]
    criteria:
      worked-example: {points: 1, title: "The handout's worked example"}
      baseline: {points: 5, title: "Square float images, 3x3 kernel, stride 1, padding 1"}
      non-square: {points: 1, title: "Wide and tall images"}
      single: {points: 1, title: "A single image, channel or filter"}
      no-padding: {points: 3, title: "No padding, and the default arguments"}
      wide-padding: {points: 1, title: "Padding of 2 or more"}
      stride: {points: 1, title: "Strides that divide evenly"}
      stride-remainder: {points: 1, title: "Strides that leave a remainder"}
      dilation: {points: 2, title: "Dilation of 2 or more"}
      groups: {points: 3, title: "Groups, down to one channel each"}
      per-axis: {points: 1, title: "Different settings for rows and columns"}
      kernel-sizes: {points: 1, title: "Other kernel sizes, from 1x1 up"}
      non-square-kernel: {points: 1, title: "Wide and tall kernels"}
      integer-image: {points: 1, title: "Integer images (int64 and uint8)"}
      view: {points: 1, title: "Images that are non-contiguous views"}
      mixed: {points: 1, title: "Several of these at once"}
      arguments-unchanged: {points: 1, title: "Arguments are left unchanged"}

  maxpool_forward:
    may_call: [im2col]
    no_share_for: [average-pooling, pools-whole-map]
    criteria:
      worked-example: {points: 1, title: "The handout's worked example"}
      baseline: {points: 4, title: "Square positive images that the windows tile"}
      non-square: {points: 1, title: "Wide and tall images"}
      non-square-kernel: {points: 1, title: "Wide and tall kernels"}
      stride-remainder: {points: 1, title: "Strides that leave a remainder"}
      other-strides: {points: 1, title: "Windows that overlap or leave gaps"}
      negative: {points: 1, title: "Negative values"}
      integer-image: {points: 1, title: "Integer images (int64 and uint8)"}
      mixed: {points: 1, title: "Several of these at once"}
      arguments-unchanged: {points: 1, title: "Arguments are left unchanged"}

  maxpool_backward:
    may_call: [im2col, col2im, maxpool_forward]
    no_share_for: [average-pooling, pools-whole-map, upstream-gradient-unused]
    criteria:
      worked-example: {points: 1, title: "The handout's worked example"}
      baseline: {points: 5, title: "Square positive images that the windows tile"}
      non-square: {points: 1, title: "Wide and tall images"}
      non-square-kernel: {points: 1, title: "Wide and tall kernels"}
      stride-remainder: {points: 1, title: "Strides that leave a remainder"}
      other-strides: {points: 2, title: "Windows that overlap or leave gaps"}
      negative: {points: 1, title: "Negative values"}
      ties: {points: 2, title: "Ties within a window"}
      integer-image: {points: 1, title: "Integer images (int64 and uint8)"}
      mixed: {points: 1, title: "Several of these at once"}
      arguments-unchanged: {points: 1, title: "Arguments are left unchanged"}
