title: Backpropagation through a convolution
total_points: 100
question_points: 0 # marked by staff, on top of total_points
quiz_points: 0 # for the paper quiz, also on top
quiz: {by_hand: [corr2d_backward, corr2d_backward], own_code: conv2d_backward}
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

limits:
  cpu_seconds: 10 # for each exercise; one call may take a fifth
  wall_seconds: 30
  memory_mb: 256
  output_kb: 2
  result_mb: 8
  scratch_mb: 16
  submission_mb: 50

exercises:
  corr2d_backward:
    parts: {dx: 1, dk: 1}
    no_share_for: [upstream-gradient-unused]
    criteria:
      worked-example: {points: 2, title: "The handout's worked example"}
      baseline: {points: 6, title: "Square float images, 3x3 kernel"}
      non-square: {points: 2, title: "Wide and tall images"}
      even-kernel: {points: 1, title: "Kernels of even size"}
      non-square-kernel: {points: 2, title: "Wide and tall kernels"}
      kernel-extremes: {points: 1, title: "Kernels from 1x1 to as large as the image"}
      integer-image: {points: 2, title: "Integer images (int64 and uint8)"}
      view: {points: 1, title: "Images that are non-contiguous views"}
      huge: {points: 4, title: "Entries near 1e12, where a small step is lost"}
      mixed: {points: 2, title: "Several of these at once"}
      arguments-unchanged: {points: 1, title: "Arguments are left unchanged"}

  conv1x1_backward:
    parts: {dx: 2, dw: 2, db: 1}
    may_call: [corr2d_backward]
    no_share_for: [upstream-gradient-unused]
    criteria:
      baseline: {points: 6, title: "Square float images"}
      non-square: {points: 2, title: "Wide and tall images"}
      single: {points: 2, title: "A single channel or filter"}
      integer-image: {points: 2, title: "Integer images (int64 and uint8)"}
      view: {points: 1, title: "Images that are non-contiguous views"}
      huge: {points: 4, title: "Entries near 1e12, where a small step is lost"}
      mixed: {points: 2, title: "Several of these at once"}
      arguments-unchanged: {points: 1, title: "Arguments are left unchanged"}

  conv2d_backward:
    parts: {dx: 2, dw: 2, db: 1}
    may_call: [corr2d_backward, conv1x1_backward]
    no_share_for: [upstream-gradient-unused]
    criteria:
      baseline: {points: 8, title: "Square float images, 3x3 kernel, stride 1, padding 1"}
      non-square: {points: 2, title: "Wide and tall images"}
      single: {points: 1, title: "A single image, channel or filter"}
      no-padding: {points: 4, title: "No padding, and the default arguments", all_parts: true}
      wide-padding: {points: 3, title: "Padding of 2 or more"}
      stride: {points: 3, title: "Strides that divide evenly"}
      stride-remainder: {points: 2, title: "Strides that leave a remainder"}
      kernel-sizes: {points: 2, title: "Other kernel sizes, from 1x1 up"}
      non-square-kernel: {points: 2, title: "Wide and tall kernels"}
      integer-image: {points: 2, title: "Integer images (int64 and uint8)"}
      view: {points: 1, title: "Images that are non-contiguous views"}
      huge: {points: 5, title: "Entries near 1e12, where a small step is lost"}
      mixed: {points: 2, title: "Several of these at once"}
      arguments-unchanged: {points: 1, title: "Arguments are left unchanged"}

  learn_kernel:
    may_call: [corr2d_backward]
    criteria:
      worked-example: {points: 2, title: "The handout's striped image"}
      baseline: {points: 6, title: "Square float images, 3x3 kernel, two steps"}
      step-counts: {points: 2, title: "Other numbers of steps, 0 included"}
      non-square: {points: 1, title: "Wide and tall images"}
      even-kernel: {points: 1, title: "Kernels of even size"}
      non-square-kernel: {points: 1, title: "Wide and tall kernels"}
      kernel-extremes: {points: 1, title: "Kernels from 1x1 to as large as the image"}
      integer-image: {points: 1, title: "Integer images (int64 and uint8)"}
      mixed: {points: 1, title: "Several of these at once"}
      arguments-unchanged: {points: 2, title: "Arguments are left unchanged"}
