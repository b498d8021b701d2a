# What a student is told about each known mistake. A hint points the way and never gives the answer.

flipped-kernel:
  title: The kernel is flipped
  explanation: >-
    Your numbers are what comes out with the kernel turned by 180 degrees, so that its last entry
    stands where its first belongs.
  hint: >-
    Take one product from the case below. Which kernel entry does the formula pair with that
    pixel, and which does your code use?

missing-flip:
  title: The kernel is not fully flipped
  explanation: >-
    A true convolution turns the kernel over on both axes. Your numbers come from a kernel that is
    flipped on one axis only, or on neither.
  hint: >-
    Print the kernel that you slide. Where has its top left entry gone, and where should it be?

transposed-kernel:
  title: The kernel's rows and columns are swapped
  explanation: >-
    Your result belongs to the kernel mirrored along its diagonal: what should run down the image
    runs across it.
  hint: >-
    Try a kernel with one row and three columns. Which of your indices moves along which axis?

assumes-square:
  title: Height and width are mixed up
  explanation: >-
    What works on square shapes fails when height and width differ, so somewhere one of them
    stands in for the other.
  hint: >-
    Read each size, loop bound and slice in turn, and ask which axis it belongs to. Check the
    image, the kernel and the output.

output-off-by-one:
  title: The size is off by one
  explanation: >-
    One position is missing: the result is one too small, or the last row or column is never
    visited.
  hint: >-
    Count by hand where a kernel of 3 fits on an input of 4. Does your code count the starting
    position as well as the moves?

mean-not-sum:
  title: It averages where it should add
  explanation: >-
    Your values are the right sums divided by the number of things added: window entries,
    channels, images or errors.
  hint: >-
    Look for a mean or a division. Does the formula in the handout have one?

integer-truncation:
  title: Integer images lose their fractions
  explanation: >-
    Float images work, but integer images do not. The result, or a step on the way to it, is held
    in the image's own type, which cannot store fractions and may wrap around.
  hint: >-
    Print the `dtype` of every array that you create from an integer `x`. Which call copies the
    type along with the shape?

mutates-input:
  title: An argument is changed
  explanation: >-
    After the call, one of the arguments no longer holds what the caller passed in.
  hint: >-
    `a -= b` and `a[...] = b` write into `a` itself, and assigning `a` to a new name does not copy
    it. Where does your code write?

padding-doubled:
  title: The padding is counted twice
  explanation: >-
    Your result has twice the padding that was asked for: an amount meant for both sides together
    went on each side.
  hint: >-
    Check in the docstring whether the number counts one side or both, then count the zeros that
    you add.

padding-halved:
  title: Only half the padding is counted
  explanation: >-
    Your result has half the padding that it needs: an amount meant for each side was taken as the
    total.
  hint: >-
    Draw one padded row. How much longer is it than the original, and does your size agree?

padding-ignored:
  title: The padding is not used
  explanation: >-
    Your result is the one that an unpadded input gives.
  hint: >-
    Follow the padding through your code. Does it reach both the array that you read and the size
    that you compute?

padding-symmetric:
  title: Both sides get the same padding
  explanation: >-
    That suits an odd kernel. An even kernel needs an odd amount in all, which cannot be split
    evenly.
  hint: >-
    Add up your two sides for a kernel of 4. How large is the output then?

nonzero-padding:
  title: The padding is not zeros
  explanation: >-
    The border is filled with repeated or mirrored pixels, so every window that touches it is off.
  hint: >-
    Print your padded image. What decides the values around its edge?

extra-padding-before:
  title: The extra padding is on the wrong side
  explanation: >-
    With an even kernel one side needs one cell more than the other. Your code puts that cell
    first.
  hint: >-
    Work out both amounts for a kernel of 4, and compare them with the rule in the docstring.

ceil-not-floor:
  title: The size is rounded up
  explanation: >-
    When the stride leaves a remainder, your code counts a last window that does not fit.
  hint: >-
    Draw the windows for an input of 6, a kernel of 3 and a stride of 2. What happens to the pixel
    that is left over?

float-size:
  title: A size is a float
  explanation: >-
    A size counts things, so it must be an integer: NumPy will not accept `8.0` as the length of
    an axis.
  hint: >-
    Print the `type` of the size. Which operation in it always gives a float?

stride-ignored:
  title: The window moves by one, whatever the stride
  explanation: >-
    Your result is the one for windows that start on neighbouring pixels.
  hint: >-
    With a stride of 2, on which pixel does the second window start? Find that number in your
    code.

dilation-ignored:
  title: The kernel's taps are not spread out
  explanation: >-
    The output has the right size, but each window reads neighbouring pixels, as if the dilation
    were 1.
  hint: >-
    With a dilation of 2, which pixels of a row does one window read?

last-channel-only:
  title: Only the last channel counts
  explanation: >-
    Each input channel's result replaces the one before it, so the earlier channels leave no
    trace.
  hint: >-
    Follow one output entry through the loop over channels. What does it hold after the second
    round?

first-channel-only:
  title: Only the first channel counts
  explanation: >-
    Your result is that of the first input channel alone.
  hint: >-
    Does your loop over channels run to its end? Look at where the `return` stands, and at each
    fixed index.

channels-swapped:
  title: Input and output channels are swapped
  explanation: >-
    Your code takes the input channels where the output channels belong, or the reverse.
  hint: >-
    Write the shape of the weights beside each line. Which axis counts the filters?

channels-not-counted:
  title: The input channels are not counted
  explanation: >-
    Your count is right for an input with one channel, whatever the real number is.
  hint: >-
    How many input values does one output read when the image has three channels?

bias-missing:
  title: The bias is left out
  explanation: >-
    Every output is off by exactly its channel's bias.
  hint: >-
    Search your function for `b`. Does it reach the value that you return?

bias-repeated:
  title: The bias is added more than once
  explanation: >-
    Each output holds its bias several times over: once for each channel or weight in its sum.
  hint: >-
    How often does the line that adds `b` run for one output entry? Mind broadcasting inside a
    sum, too.

biases-counted:
  title: The biases are counted
  explanation: >-
    Your count is too large by one for each output unit or channel.
  hint: >-
    Read in the docstring which parameters are asked for.

one-addition-too-many:
  title: Each output is charged one addition too many
  explanation: >-
    You count as many additions as multiplications.
  hint: >-
    How many plus signs does it take to add three numbers?

layers-reversed:
  title: The layers are taken in the wrong order
  explanation: >-
    Your result is right for the same layers listed last to first.
  hint: >-
    Draw two layers of which only one has a stride. Whose stride spreads out whose window?

stride-too-early:
  title: A layer's stride is applied to its own kernel
  explanation: >-
    A stride sets the distance between windows. It does not widen the window itself.
  hint: >-
    How many pixels does one output of a single layer see, with a kernel of 3 and a stride of 2?

strides-not-multiplied:
  title: Only the latest stride is remembered
  explanation: >-
    From the third layer on, your code forgets the strides that came before.
  hint: >-
    After two layers of stride 2, how many input pixels apart are neighbouring outputs?

overwrites-gradient:
  title: A gradient is overwritten instead of added up
  explanation: >-
    An entry that feeds several outputs collects a share from each. In your result only the last
    share survives.
  hint: >-
    Pick an entry that is used more than once. What happens to its gradient the second time?

empty-crop:
  title: The crop is empty when the padding is 0
  explanation: >-
    Cutting the border off works for any padding but 0, where nothing at all is left.
  hint: >-
    What does the slice `p:-p` select when `p` is 0?

fixed-crop:
  title: The crop ignores the padding
  explanation: >-
    A border of fixed width is cut off, which is only right when the padding happens to be 1.
  hint: >-
    How wide is the border that was added? Look for a literal number in your last slices.

uncropped-gradient:
  title: The result is still padded
  explanation: >-
    What you return is the gradient of the padded image. It must have the shape of `x`.
  hint: >-
    Compare the two shapes. Which entries belong to real pixels?

wrong-sum-axes:
  title: db is summed over the wrong axes
  explanation: >-
    There is one bias for each output channel, so `db` has one entry for each.
  hint: >-
    Name every axis of `dy`. Along which of them is the same bias used again and again?

missing-factor-two:
  title: The steps are half as long as they should be
  explanation: >-
    Your kernel moves in the right direction, by half the gradient of the loss.
  hint: >-
    Differentiate one squared error by hand, and compare it with what you pass back.

gradient-ascent:
  title: The steps go uphill
  explanation: >-
    Each step has the right length and the opposite direction, so the loss grows.
  hint: >-
    Check two signs: that of the error, and that of the update.

stale-gradient:
  title: Every step uses the first gradient
  explanation: >-
    The first step is right, and the later ones repeat it.
  hint: >-
    Which kernel does your prediction use in the second round?

step-count:
  title: The number of steps is off by one
  explanation: >-
    Your kernel is the right one for one step more, or one step fewer.
  hint: >-
    How often does your loop run when `steps` is 0, and when it is 1?

column-order:
  title: The entries are in another order
  explanation: >-
    All the right values are there, but the axes were flattened in a different order from the one
    in the docstring.
  hint: >-
    Before each `reshape`, write down the axes from slowest to fastest. Compare them with the two
    index formulas.

groups-interleaved:
  title: The groups take alternating channels
  explanation: >-
    A group is a block of consecutive channels. Yours takes every second or third one.
  hint: >-
    With four channels in two groups, which two does the first group read?

groups-share-input:
  title: Every group reads the first block of channels
  explanation: >-
    The first group's outputs are right. The others use its input instead of their own.
  hint: >-
    Which of your slices depend on the group's number, and which should?

maximum-starts-at-zero:
  title: The maximum never goes below zero
  explanation: >-
    A window that holds only negative numbers gives 0 in your result.
  hint: >-
    What does your running maximum start from?

average-pooling:
  title: The whole window counts, not only its maximum
  explanation: >-
    Your result is that of average pooling.
  hint: >-
    Raise an entry that is not the largest in its window by a little. Should the output change?

tie-rule:
  title: Ties are settled differently
  explanation: >-
    Your gradient is right until a window holds its maximum twice.
  hint: >-
    Read the rule for ties in the docstring. How many entries of such a window receive anything,
    and which?
