title: Fast layers, and layers as objects
total_points: 100
question_points: 0 # marked by staff, on top of total_points
quiz_points: 0 # for the paper quiz, also on top
quiz: {by_hand: [conv_transpose2d, separable_conv2d], own_code: conv2d_fast}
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
  conv2d_fast:
    criteria:
      baseline: {points: 5, title: "Square float images, 3x3 kernel, stride 1, padding 1"}
      non-square: {points: 1, title: "Wide and tall images"}
      single: {points: 1, title: "A single image, channel or filter"}
      no-padding: {points: 3, title: "No padding, and the default arguments"}
      wide-padding: {points: 1, title: "Padding of 2 or more"}
      stride: {points: 1, title: "Strides that divide evenly"}
      stride-remainder: {points: 1, title: "Strides that leave a remainder"}
      kernel-sizes: {points: 1, title: "Other kernel sizes, from 1x1 up"}
      non-square-kernel: {points: 1, title: "Wide and tall kernels"}
      integer-image: {points: 1, title: "Integer images (int64 and uint8)"}
      view: {points: 0.5, title: "Images that are non-contiguous views"}
      mixed: {points: 1, title: "Several of these at once"}
      vectorised: {points: 12, title: "Right on larger inputs, with no Python loop that grows"}
      arguments-unchanged: {points: 0.5, title: "Arguments are left unchanged"}

  conv_transpose2d:
    may_call: [conv2d_fast]
    criteria:
      worked-example: {points: 1, title: "The handout's worked example"}
      baseline: {points: 5, title: "Square float maps, 3x3 kernel, stride 1, padding 1"}
      non-square: {points: 1, title: "Wide and tall maps"}
      single: {points: 1, title: "A single image, input channel or output channel"}
      no-padding: {points: 3, title: "No padding, and the default arguments"}
      wide-padding: {points: 1, title: "Padding of 2 or more"}
      stride: {points: 3, title: "Strides of 2 or more"}
      kernel-sizes: {points: 1, title: "Other kernel sizes, from 1x1 up"}
      non-square-kernel: {points: 1, title: "Wide and tall kernels"}
      integer-image: {points: 1, title: "Integer maps (int64 and uint8)"}
      view: {points: 0.5, title: "Maps that are non-contiguous views"}
      mixed: {points: 1, title: "Several of these at once"}
      arguments-unchanged: {points: 0.5, title: "Arguments are left unchanged"}

  separable_conv2d:
    may_call: [conv2d_fast]
    no_share_for: [channels-mixed-too-early]
    criteria:
      baseline: {points: 6, title: "Square float images, 3x3 kernels"}
      non-square: {points: 1, title: "Wide and tall images"}
      single: {points: 1, title: "A single image, channel or filter"}
      even-kernel: {points: 1, title: "Kernels of even size"}
      non-square-kernel: {points: 2, title: "Wide and tall kernels"}
      kernel-extremes: {points: 1, title: "Kernels from 1x1 to as large as the image"}
      integer-image: {points: 1, title: "Integer images (int64 and uint8)"}
      view: {points: 0.5, title: "Images that are non-contiguous views"}
      mixed: {points: 1, title: "Several of these at once"}
      arguments-unchanged: {points: 0.5, title: "Arguments are left unchanged"}

  Conv2D:
    may_call: [conv2d_fast, conv_transpose2d]
    no_share_for: [attribute-missing] # a method that is not written yet is no small mistake
    parts: {y: 1, dx: 1, dw: 1, db: 1, new_w: 1, new_b: 1}
    criteria:
      forward: {points: 4, title: "forward, with any stride and padding"}
      baseline: {points: 6, title: "backward: square float images, stride 1, padding 1"}
      no-padding: {points: 3, title: "backward: no padding, and the default arguments"}
      stride: {points: 3, title: "backward: strides, with and without a remainder"}
      mixed: {points: 3, title: "backward: other shapes, integer images and views"}
      latest-input: {points: 3, title: "backward belongs to this layer's latest forward, of any size"}
      accumulates: {points: 4, title: "Each further backward adds to this layer's dw and db"}
      zero-grad: {points: 3, title: "dw and db are arrays of zeros at the start and after zero_grad"}
      step: {points: 3, title: "step moves w and b, for any lr, and changes nothing else"}
      own-copies: {points: 2, title: "The layer keeps its own copies of w and b"}
      arguments-unchanged: {points: 1, title: "x and dy are left unchanged"}
