# What a student is told about each known mistake. A hint points the way, and gives no solution.
# The title and the explanation say what the result shows, and not what the code contains,
# because many kinds of code give the same result.
# They must be true of every form of the mistake, and of every rule that names it.
# An instruction states the goal, since an edit that suits one method can break another.
# `by_hand` names the mistake in an answer that was worked out by hand.
# Where two entries under `within` name the same exercise, the later one wins.

# The kernel

flipped-kernel:
  title: The kernel is flipped
  by_hand: You flipped the kernel.
  explanation: Your code behaves as if the kernel's rows, its columns or both were in reverse order.
  hint: >-
    Look for `np.flip`, `::-1` or an index that counts backwards. A true convolution, such as
    `np.convolve`, flips the kernel by itself.
  torch_hint: Look for `flip` or an index that counts backwards.
  instruction: Make the kernel's top left weight meet the top left pixel of each window.
  within:
    im2col col2im:
      by_hand: You took each window's pixels in reverse order.
      title: Each window is in reverse order
      explanation: >-
        Your code behaves as if the last pixel of each window came first, and the first one last.
      hint: >-
        Which pixel of a window belongs to row 0 of `cols`? Look for `::-1` or an index that counts
        backwards.
      torch_hint: >-
        Which pixel of a window belongs to row 0 of `cols`? Look for `flip` or an index that counts
        backwards.
      instruction: >-
        Match the rows of `cols` to each window's pixels, starting at its top left corner.
    corr1d:
      explanation: Your code behaves as if the kernel were in reverse order.
      instruction: Make the kernel's first weight meet the first entry of each window.
    corr2d_backward conv2d_backward Conv2D:
      title: The kernel is the wrong way round
      explanation: >-
        For the result below, your code behaves as if the kernel or its gradient had its rows, its
        columns or both in reverse order.
      hint: >-
        For `dx`, adding `dy` times the kernel to each window needs no flip, but sliding the kernel
        over a padded `dy` needs one. Sliding `dy` over the image, for the kernel's gradient, needs
        none.
      instruction: Check whether your method for this result needs a flip, and whether it has one.
    Conv2D:
      hint: >-
        Sliding the kernel over the image needs no flip, and neither does sliding `dy` over it.
        Sliding the kernel over a padded `dy`, for `dx`, needs one.
    learn_kernel:
      title: The kernel is the wrong way round
      explanation: >-
        Your code behaves as if the kernel or its gradient had its rows, its columns or both in
        reverse order.
      hint: >-
        The prediction is `corr2d(x, k)`, which does not flip the kernel. Which pixels does `k[0,
        0]` meet there? Its gradient must come from the same pixels.
      instruction: >-
        Pair each weight with the same pixels as `corr2d` does, in the prediction and in the
        gradient.
    conv_transpose2d:
      title: The stamps are the wrong way round
      explanation: >-
        Your result looks as if each stamp had the kernel's rows, its columns or both in reverse
        order.
      hint: >-
        If you add a scaled kernel to the output for each input entry, you need no flip. If you
        slide the kernel over an input with added zeros, you need one on both axes.
      instruction: Make each stamp show the kernel the same way round as it is in `w`.

missing-flip:
  title: The kernel is not flipped as it should be
  by_hand: You did not flip the kernel on both axes.
  explanation: >-
    A true convolution reverses both the rows and the columns of the kernel. Your result comes from
    a kernel that is not reversed in that way.
  hint: >-
    The kernel's bottom right weight should meet the top left pixel of each window. Which weight
    meets it in your code? Remember that two flips undo each other.
  instruction: Make the kernel meet each window with both its rows and its columns reversed.

transposed-kernel:
  title: The kernel's rows and columns are swapped
  by_hand: You swapped the kernel's rows and columns.
  explanation: Your code behaves as if the kernel were transposed.
  hint: >-
    Try a kernel with one row and three columns. Which of your indices moves down, and which moves
    across?
  instruction: >-
    Pair the kernel's rows with the image's rows, and its columns with the image's columns.
  within:
    edge_kernel:
      title: A kernel finds the wrong edges
      explanation: >-
        For the direction below, your kernel responds to edges of the other direction instead.
      hint: >-
        Print the kernel that your function returns for this direction. A vertical edge runs from
        top to bottom. Does the brightness then change from row to row, or from column to column?
      instruction: Return a kernel that finds edges of the direction that is asked for.
    output_shape:
      explanation: Your code behaves as if the kernel's height and width were swapped.
      hint: Which entry of `w_shape` is the kernel's height?
      instruction: Pair the kernel's height with the image's height.
    im2col col2im:
      by_hand: You took each window's pixels column by column.
      explanation: >-
        Your code behaves as if `cols` listed each window's pixels column by column. It should list
        them row by row.
      hint: In the docstring's formula for the row, which of `u` and `v` changes faster?
      instruction: Match the rows of `cols` to each window's pixels row by row.
    corr2d_backward conv2d_backward learn_kernel Conv2D:
      explanation: Your code behaves as if the kernel, or its gradient, were transposed.

assumes-square:
  title: Check your heights and widths
  by_hand: You mixed up a height and a width.
  explanation: >-
    Your code goes wrong in the case below, where a size or a setting for the height differs from
    the one for the width.
  hint: >-
    Look at each size, loop and slice. Do you use a number for the rows where you need the one for
    the columns, or the other way round?
  instruction: Check that you never mix up a height and a width.
  within:
    dense_weights conv_weights count_operations output_shape:
      hint: Does each height and each width appear in your formula, in its own place?
      instruction: Use each height and each width where it belongs.

assumes-odd-kernel:
  title: Check kernels of even size
  explanation: >-
    Your code goes wrong in the case below, where a side of the kernel has an even length.
  hint: >-
    Such a kernel has no middle entry. Work out each half size that you use, such as `k // 2`, for a
    kernel of 2 and of 4.
  instruction: Make it work for kernels of even size.

fixed-kernel-size:
  title: Check other sizes of kernel
  by_hand: You placed the windows as for a kernel of size 3.
  explanation: Your code goes wrong for some sizes of kernel, such as the one below.
  hint: >-
    Look for a fixed number in your padding, loops and slices. Should it come from the kernel's
    shape?
  instruction: Make it work for every size of kernel.

# Sizes

output-off-by-one:
  title: The window misses a position
  by_hand: You left out a position of the window, at an edge.
  explanation: Your result leaves out at least one position of the window, at an edge.
  hint: >-
    Count by hand how often the kernel fits in the case below. Compare that with your sizes, loops
    and slices.
  instruction: Count the window's positions again, including the first and the last.
  within:
    output_size output_shape:
      explanation: Your code counts too few positions of the window.
      hint: >-
        Count by hand how often the kernel fits in the case below. Do you count the first position,
        as well as each move?
    receptive_field:
      by_hand: You left out the first pixel.
      title: A pixel is not counted
      explanation: Your code leaves a pixel out of its count.
      hint: How many pixels does one output of a single layer see, with a kernel of 3?
      instruction: Count the whole span, including its first and its last pixel.

ceil-not-floor:
  title: There is a window too many
  by_hand: You counted a last window that does not fit.
  explanation: Your code behaves as if it counted a last window that does not fit completely.
  hint: >-
    Draw the windows for an input of 8, a kernel of 3 and a stride of 3. Two fit, and the last two
    pixels are dropped.
  instruction: Count only the windows that fit completely.

float-size:
  title: A value that must be an integer is not one
  by_hand: You did not make the size a whole number.
  explanation: >-
    Sizes, counts and indices must be integers. A float such as `8.0` is not one, and neither is a
    pair such as `(2, 2)`.
  hint: >-
    In Python, `/` gives a float even for `8 / 2`, and `//` keeps integers. `int(...)` turns a float
    into an integer. Which of your values is not an integer, and where does it come from?
  instruction: Make each size, count and index an integer.

output-as-large-as-input:
  title: The result is as large as the image
  by_hand: You filled the output with zeros, up to the size of the input.
  explanation: Your result has the height and width of the image, but it should be smaller.
  hint: >-
    A kernel of 3 fits only twice on an input of 4. The result has one entry for each place where it
    fits.
  instruction: Give the result one entry for each window.
  within:
    corr1d:
      title: The result is as long as the signal
      explanation: Your result has the length of `x`, but it should be shorter.

loops-over-input:
  title: Check the size of dy
  explanation: Your code behaves as if `dy` had an entry for each pixel or step of the image.
  hint: How many entries does `dy` have along each axis? Compare that with your loops and slices.
  instruction: Use one window for each entry of `dy`.

# The sum

mean-not-sum:
  title: It averages where it should add
  by_hand: You took an average, and not a sum.
  explanation: >-
    Your code behaves as if a sum were divided by a count, such as the number of pixels, channels or
    images.
  hint: Look for `mean`, or for a division of your values. This exercise needs the plain sum.
  instruction: Add the terms up without dividing.
  within:
    col2im:
      explanation: Each pixel is divided by the number of windows that cover it.

last-term-only:
  title: Only the last product counts
  by_hand: You kept only the last product of the sum.
  explanation: For each output, your code keeps only the last product. It should add up all of them.
  hint: >-
    Do you use `=` where you need `+=`? Is the line that adds inside all the loops over the kernel?
  instruction: Add up all the products of a window.

offsets-overwritten:
  title: Only the last weight of the kernel counts
  by_hand: You used only the last weight of the kernel.
  explanation: Of all the positions in the kernel, your code keeps only what the last one gives.
  hint: Do you use `=` where you need `+=`? Is the line that adds inside both loops over the kernel?
  instruction: Add up the results for all positions in the kernel.

matrix-product:
  title: Pixels meet the wrong weights
  by_hand: You multiplied the window and the kernel as matrices, and not entry by entry.
  explanation: >-
    Your code behaves like a matrix product, which pairs rows with columns. Here each pixel should
    meet only the weight that lies on it.
  hint: >-
    `@` and `np.dot` multiply matrices. `*` multiplies entry by entry, if both arrays have the same
    shape.
  torch_hint: >-
    `@` multiplies matrices. `*` multiplies entry by entry, if both tensors have the same shape.
  instruction: Multiply the window and the kernel entry by entry.

running-total:
  title: Earlier results are added in again
  by_hand: You added earlier outputs to later ones.
  explanation: In the result below, later entries also contain the values of earlier ones.
  hint: >-
    If you keep a total, find the line where it starts from 0. Inside which loops should that line
    be?
  instruction: Give each entry only its own terms.
  within:
    learn_kernel:
      explanation: Each step also uses the gradients of the earlier steps.
      instruction: Use only the current gradient in each step.

result-scaled:
  title: The result is off by a factor
  explanation: In the result below, your values are the right ones, multiplied by one number.
  hint: >-
    Look for a factor that is extra or missing, or for a line that runs more often than it should.
  instruction: Find where the factor comes from.

sign-reversed:
  title: The sign is reversed
  explanation: In the result below, your values have the right size but the opposite sign.
  hint: Look for a minus sign, or a subtraction in the wrong order.
  instruction: Find where the sign goes wrong.
  within:
    edge_kernel:
      explanation: >-
        For the direction below, your kernel's response is negative where the image goes from bright
        to dark. It should be positive there.
      hint: Which side of the edge is bright, and which of your weights lie over it?
      instruction: Make this kernel's response positive from bright to dark.

result-clipped:
  title: Negative or large values are changed
  by_hand: You changed the negative values.
  explanation: >-
    Your code changes negative or large values. The result should keep them, whatever their sign or
    size.
  hint: Look for `max`, `clip`, `abs` or an unsigned type such as `uint8`.
  instruction: Keep negative and large values as they are.
  within:
    maxpool_forward maxpool_backward:
      hint: Look for `clip`, `abs`, a comparison with 0 or an unsigned type such as `uint8`.

result-rounded:
  title: The result loses its fractions
  explanation: Your code turns values into whole numbers where they should keep their fractions.
  hint: Look for `int`, `round`, or an array of integers that you write into.
  instruction: Keep the fractions of the values.

integer-truncation:
  title: Check images of integers
  explanation: >-
    Your code goes wrong when `x` holds integers. The usual cause is an array of integers that has
    to hold floats.
  hint: >-
    An array of integers cannot hold fractions. Beside your code, look for a line that shows `dtype
    = int64` or `dtype = uint8`. Functions such as `np.pad` and `np.zeros_like` keep the type of the
    array that they get.
  torch_hint: >-
    A tensor of integers cannot hold fractions, and `@` and `einsum` refuse to mix it with floats.
    Beside your code, look for a line that shows `dtype = int64` or `dtype = uint8`. `x.double()`
    gives the same numbers as floats.
  instruction: Compute in floats, whatever the image's type.

never-set:
  title: An array is used before its entries are set
  explanation: >-
    `np.empty` does not give zeros. Its entries hold whatever was in that memory, and some of that
    reaches your result.
  hint: Do you add to that array, or write to only a part of it?
  instruction: Give each entry a value before you use it or return it.

result-shifted:
  title: The values are in the wrong places
  explanation: Part of your result is the right answer, but it stands in other rows or columns.
  hint: >-
    Compare the two results below. Check where each window starts, where you write, and where any
    crop starts.
  instruction: Find what shifts the result.
  within:
    corr1d:
      explanation: Part of your result is the right answer, but it stands at other positions.

rows-repeated:
  title: One row or column is repeated
  explanation: In the result below, all the rows, or all the columns, hold the same values.
  hint: >-
    Do you use each loop variable, both where you read and where you write? If you build the result
    from lists, is each row a new list?
  instruction: Give each row and column its own values.
  within:
    corr1d:
      title: One value is repeated
      explanation: All your entries hold the same value.
      hint: Do you use your loop variable where you read the window?
      instruction: Compute each entry from its own window.

# Padding

padding-doubled:
  title: There is too much padding
  by_hand: You used twice as much padding.
  explanation: Your code behaves as if there were twice as much padding as was asked for.
  hint: >-
    Does the number in the docstring count one side, or both sides together? Compare that with what
    your code adds.
  instruction: Use just as much padding as the docstring asks for.

padding-halved:
  title: There is too little padding
  by_hand: You used only half of the padding.
  explanation: In some place, your code behaves as if the padding were divided by 2.
  hint: Draw one padded row, with zeros on both sides. How long is it? Compare that with your sizes.
  instruction: Use all the padding that the docstring asks for.

padding-ignored:
  title: The padding is missing from the size
  by_hand: You left out the padding.
  explanation: Your code counts the windows as if the input had no padding.
  hint: Does the padding reach both the array that you read and the size that you compute?
  instruction: Include the padding in the size.
  within:
    output_size output_shape:
      explanation: Your code counts the windows as if there were no padding.
      hint: Does the padding appear in your formula?
    corr2d_same:
      title: Padding is missing
      explanation: Your code behaves as if some or all of the zeros around the image were missing.
      hint: Do you pad on all four sides, and do you take the windows from the padded array?
      instruction: Pad the image on all four sides, and take the windows from the padded image.

padding-symmetric:
  title: An even kernel gets the same padding on both sides
  by_hand: You put the same number of zeros on both sides.
  explanation: >-
    The same padding on both sides suits an odd kernel. An even kernel needs one more cell on one
    side than on the other.
  hint: Add up your two sides for a kernel of 4. They should come to 3.
  instruction: For an even kernel, pad one cell more after the image than before it.
  within:
    corr2d_same:
      title: Check the padding for an even kernel
      explanation: >-
        Your code behaves as if both sides got the same padding. An even kernel needs one more cell
        on one side than on the other.

extra-padding-before:
  title: The extra padding is on the wrong side
  by_hand: You put the extra zeros before the input, and not after it.
  explanation: >-
    An even kernel needs one more cell of padding on one side. Your code behaves as if that cell
    came before the image.
  hint: >-
    Work out the first window for a kernel of 4. How many cells of padding does it cover, and how
    many should it by the docstring?
  instruction: For an even kernel, put the extra zeros below the image and on its right.
  within:
    same_padding:
      hint: >-
        Work out both amounts for a kernel of 4, and compare them with the rule in the docstring.
      instruction: Put the extra cell after the image.

padding-on-one-side:
  title: The windows are shifted by the padding
  by_hand: You put all the padding on one side.
  explanation: Your code places its windows as if all the padding were on one side of the image.
  hint: How many rows and columns of padding should the first window cover, and how many does yours?
  instruction: Place the windows so that each side of the image has its own share of the padding.
  within:
    conv_transpose2d:
      title: The result has extra or shifted rows and columns
      explanation: >-
        Your result is as if the border were removed at only one end of each axis.
      hint: >-
        Draw the full map that the stamps cover. Which of its rows should be the first of your
        result, and which the last?
      instruction: Check the size of the full map of stamps, and what you remove from each side.

nonzero-padding:
  title: Check the values outside the image
  by_hand: You padded with other numbers than zeros.
  explanation: >-
    Your code behaves as if there were pixels or another number outside the image.
    There should be zeros.
  hint: >-
    Check how you pad. If you do not pad, remember that in Python the index -1 means the last entry.
  instruction: Make everything outside the image count as 0.

fixed-padding:
  title: Check a padding that is not 1
  by_hand: You used a padding of 1.
  explanation: Your code goes wrong in the case below, where the padding is not 1.
  hint: >-
    Look for a fixed 1 or 2 where you pad, count, index or crop. Should it come from the padding?
  instruction: Make it work for every padding.

fails-without-padding:
  title: Check a padding of 0
  explanation: Your code goes wrong in the case below, where there is no padding on an axis.
  hint: >-
    Imagine that the padding is 0, and go through each slice and each `if` that uses it. For
    example, `p:-p` is then empty.
  instruction: Make it work for a padding of 0 too.

border-skipped:
  title: Values are missing along the border
  by_hand: You left out the windows at the border.
  explanation: In the result below, the inside is right, but the entries along the edges are 0.
  hint: Do your loops and slices reach the first and the last row and column of the result?
  instruction: Give the entries along the edges their values too.
  within:
    corr2d_same corr2d_strided conv2d_forward conv2d conv2d_fast:
      explanation: Along the edges, some of your outputs do not hold the sum for their window.
      hint: >-
        Do you fill in the first and the last rows and columns? A window that reaches into the
        padding counts too, and reads zeros there.

empty-crop:
  title: Check a side with no padding
  explanation: Your code goes wrong when the padding on a side is 0.
  hint: >-
    A common cause is a slice like `p:-p`. It selects nothing when `p` is 0, because `-0` is 0. A
    slice like `p:p + height` works for 0 too.
  instruction: Make it work for a padding of 0 too.

fixed-crop:
  title: Check the border when the padding is not 1
  by_hand: You cut one pixel off each side.
  explanation: >-
    Your code behaves as if the padding to cut off were 1 pixel wide, in a case where it is not.
  hint: >-
    Which rows and columns of the padded input belong to the real image? Look for a fixed 1 or -1 in
    your slices and indices.
  instruction: Return the part that belongs to the real image, for every padding, including 0.

gradient-shifted:
  title: The result is shifted by the padding
  by_hand: You counted the rows and columns of the padded image, and not those of `x`.
  explanation: >-
    In the result below, the values stand too far down and to the right, by the width of the
    padding.
  hint: >-
    At which row and column of the padded input does the real image start? Do your slices and
    indices allow for that?
  instruction: Line your result up with the real image, without its padding.

uncropped-gradient:
  title: The padding is still there
  by_hand: You did not remove the padding from the gradient.
  explanation: >-
    Your `dx` still has the rows and columns of the padding. It should have the shape of `x`.
  hint: Which rows and columns belong to the real image?
  instruction: Return only the rows and columns of the real image.
  within:
    col2im:
      explanation: Your result still has the padding around it. It should have the shape `x_shape`.

border-kept:
  title: The border is not removed
  explanation: Your result still has the rows and columns that `padding` should remove.
  hint: In this layer, `padding` says how many rows and columns to remove.
  instruction: Leave out `padding` rows and columns on each side of the full map of stamps.

border-added:
  title: The padding is added instead of removed
  explanation: Your code makes the result larger by the padding, and it should make it smaller.
  hint: In this layer, `padding` says how many rows and columns to remove.
  instruction: Leave out `padding` rows and columns on each side of the full map of stamps.

# Stride, dilation and groups

stride-ignored:
  title: The window moves by 1, whatever the stride is
  by_hand: You moved the window by 1, and not by the stride.
  explanation: >-
    Along one axis or both, your code behaves as if each window started one pixel after the last.
  hint: With a stride of 2, the second window starts at pixel 2. Where does it start in your code?
  instruction: Move the window by the stride.
  within:
    receptive_field:
      by_hand: You left out the strides.
      title: The strides have no effect on your answer
      explanation: Your code behaves as if every stride were 1.
      hint: >-
        After a layer with a stride of 2, how many input pixels lie between neighbouring outputs?
      instruction: Let each stride widen what the later layers see.
    conv_transpose2d:
      title: The stamps move by 1, whatever the stride is
      explanation: Your result looks as if each stamp started one pixel after the last.
      hint: With a stride of 2, in which column should the second stamp start?
      instruction: Place neighbouring stamps `stride` pixels apart.
    conv2d_backward Conv2D:
      title: For a gradient, the window moves by 1 instead of by the stride
      explanation: >-
        For `dx` or `dw`, your code behaves as if each window started one pixel after the last.
      instruction: Make that gradient use the same windows as the forward pass.

stride-mishandled:
  title: Check how you use the stride
  explanation: Your code goes wrong in the case below, where the stride is more than 1.
  hint: >-
    With a stride of 2, the windows start at the pixels 0, 2, 4 and so on, counting any padding.
    Check your sizes, and where each of your loops and slices starts and ends.
  instruction: Check each place where the stride matters.
  within:
    conv_transpose2d:
      hint: >-
        With a stride of 2, the stamps start at the pixels 0, 2, 4 and so on, before the padding is
        removed. Check the size of the output, and where each of your slices starts and ends.
    output_size output_shape:
      hint: >-
        With a stride of 2, the windows start at the pixels 0, 2, 4 and so on, counting any padding.
        Count them by hand for the case below, and compare that with your answer.

remainder-mishandled:
  title: Check a stride that leaves a remainder
  explanation: >-
    Your code goes wrong in the case below, where the windows that fit stop short of the edge.
  hint: >-
    With an input of 6, a kernel of 3 and a stride of 2, two windows fit, and the last pixel is in
    neither. Does one of your sizes or slices expect it to be used?
  instruction: Allow for pixels that are left over at the edge.

remainder-refused:
  title: A valid stride is refused
  explanation: >-
    Your own `assert` or `raise` stops a call in which the stride leaves a remainder. A remainder is
    allowed.
  hint: The pixels that are left over are simply dropped.
  instruction: Accept a stride that leaves a remainder.

assumes-tiling:
  title: Check a stride that differs from the kernel's size
  by_hand: You moved the window by its own size, and not by the stride.
  explanation: >-
    Your code goes wrong in the case below, where a window does not start just where the last one
    ends.
  hint: >-
    The stride says where a window starts, and the kernel says how large it is. Do you use one in
    place of the other?
  instruction: Use the stride and the kernel's size each in its own place.

dilation-ignored:
  title: The windows have no gaps
  by_hand: You left no gaps between the kernel's weights.
  explanation: Your windows cover neighbouring pixels, as if the dilation were 1.
  hint: With a kernel of 3 and a dilation of 2, a window covers the pixels 0, 2 and 4.
  instruction: Space the pixels of each window by the dilation.

dilation-mishandled:
  title: Check how you use the dilation
  explanation: Your code goes wrong in the case below, where the dilation is more than 1.
  hint: >-
    With a kernel of 3 and a dilation of 2, a window reads the pixels 0, 2 and 4. So it needs room
    for 5 pixels. Check your sizes and your slices.
  instruction: Check each place where the dilation matters.

groups-interleaved:
  title: The groups take alternating channels
  explanation: >-
    A group should be a block of neighbouring channels. Your code behaves as if the groups took
    turns, one channel at a time.
  hint: With four channels in two groups, the first group has the channels 0 and 1.
  instruction: Give each group a block of neighbouring channels.

groups-share-input:
  title: Every group uses the first block of channels
  explanation: Your later groups use the first group's input instead of their own.
  hint: Which of your slices depend on the group's number, and which should?
  instruction: Give each group its own block of channels.

groups-mishandled:
  title: Check how you split the groups
  explanation: Your code goes wrong in the case below, where there is more than one group.
  hint: >-
    With two groups, the first half of the filters should read only the first half of the channels.
    Which channels do yours read?
  instruction: Check which channels and filters belong to each group.

# Channels, filters and images

last-channel-only:
  title: Only the last channel counts
  by_hand: You used only the last channel.
  explanation: Of all the input channels, your code keeps only what the last one gives.
  hint: >-
    Do you use `=` where you need `+=`? Is the line that adds inside the loop over the channels, and
    the line that starts from 0 outside it?
  instruction: Add up the results of all the channels.
  within:
    conv2d:
      explanation: >-
        Of the channels in a filter's group, your code keeps only what the last one gives.
      instruction: Add up the results of all the channels in the filter's group.

first-channel-only:
  title: Only the first channel counts
  by_hand: You used only the first channel.
  explanation: Of all the input channels, your code keeps only what the first one gives.
  hint: Look for a fixed index 0, or for a `return` inside a loop over the channels.
  instruction: Add up the results of all the channels.
  within:
    conv2d:
      explanation: >-
        Of the channels in a filter's group, your code keeps only what the first one gives.
      instruction: Add up the results of all the channels in the filter's group.

fixed-channel-count:
  title: Check other numbers of channels
  explanation: Your code behaves as if there were always three channels.
  hint: Which length in the arguments' shapes is the number of channels?
  instruction: Take the number of channels from the arguments.

channels-not-summed:
  title: Some channels are left out
  explanation: >-
    The entry below should add up all its input channels, but yours has only some of them.
  hint: >-
    Check where your loop or slice over the channels starts and stops, and whether each result is
    added to the ones before it.
  instruction: Add up the results of all the channels.
  within:
    conv2d:
      instruction: Add up the results of all the channels in the filter's group.

channels-swapped:
  title: Input and output channels are swapped
  by_hand: You mixed up the input channels and the filters.
  explanation: Your code behaves as if the two channel axes of the weights were in the other order.
  hint: >-
    Read the shape of the weights in the docstring. Which axis counts the input channels, and which
    the output channels?
  instruction: Use each channel axis of the weights as the docstring says.
  within:
    output_shape:
      title: The number of channels is wrong
      explanation: >-
        Your answer starts with the number of input channels. It should start with the number of
        output channels.
      hint: The result has one channel for each filter. Which entry of `w_shape` counts the filters?
      instruction: Take the number of output channels from `w_shape`.
    conv1x1_backward:
      explanation: Your `dw` has its two channel axes in the other order.
      instruction: Give `dw` the same order of axes as `w`.
    separable_conv2d:
      explanation: Your code behaves as if the two axes of `pointwise` were in the other order.

wrong-plane:
  title: The wrong image, channel or filter is used
  explanation: >-
    For the entry below, your code reads one image, channel or filter where it should read another.
  hint: >-
    Check each index where you read and where you write. Which one counts images, which channels and
    which filters?
  instruction: Read the images, channels and filters that belong to each entry.

planes-mixed:
  title: Other images, channels or filters are mixed in
  by_hand: You added up the results of all the filters.
  explanation: >-
    The entry below also has terms from images, channels or filters that do not belong to it.
  hint: >-
    Which images, channels and filters should go into this entry? Compare that with your slices, and
    with the axes that you combine.
  instruction: Give each entry only the terms that belong to it.

one-image-only:
  title: Only one image counts
  explanation: In the result below, one image of the batch counts, and the others are left out.
  hint: >-
    If you loop over the images, what stands inside that loop, and what stands after it? Check the
    indentation, the `return` and each fixed index.
  instruction: Make every image count in the result.

one-filter-only:
  title: Only one filter counts
  by_hand: You worked out only one of the filters.
  explanation: In the result below, one filter has its values, and the others have only zeros.
  hint: >-
    Does your function get to every filter? Check what stands inside each loop, the indentation of
    `return`, and each fixed index.
  instruction: Fill in the result for every filter.

first-map-only:
  title: Only the first map is filled in
  explanation: In the result below, the first map is filled in, and the others hold only zeros.
  hint: >-
    Look for a fixed index 0, a counter that you do not set back to 0, or a `return` inside a loop.
  instruction: Fill in every map of the result.

image-repeated:
  title: Every image gets the same result
  explanation: In the result below, the images all get the same values, but they should differ.
  hint: >-
    Does each image get a place of its own in the result? If you collect results in a list, is each
    a new array?
  instruction: Give each image its own result.

filter-repeated:
  title: Every filter gets the same result
  by_hand: You used another filter.
  explanation: In the result below, the filters all get the same values, but they should differ.
  hint: >-
    Does each filter get a place of its own in the result? If you collect maps in a list, is each a
    new array?
  instruction: Give each filter its own result.

channels-mixed-too-early:
  title: The channels are added up too early
  by_hand: You added up the channels before the pointwise step.
  explanation: Your code behaves as if it added up the channels before the pointwise step.
  hint: The pointwise step needs one filtered map for each channel, to give each its own weight.
  instruction: Keep the channels apart until the pointwise step.

kernel-shared-by-channels:
  title: Every channel uses the first kernel
  by_hand: You used the first kernel for every channel.
  explanation: Your code filters all the channels with the first of the depthwise kernels.
  hint: Which index picks the kernel, and which picks the channel?
  instruction: Give each channel its own kernel.

# The bias

bias-missing:
  title: The bias is missing from the result
  by_hand: You left out the bias.
  explanation: Your outputs do not include the bias.
  hint: Follow `b` through your function. Does it reach the value that you return?
  instruction: Add each filter's bias to its outputs.

bias-repeated:
  title: The bias is added more than once
  by_hand: You added the bias more than once.
  explanation: Each of your outputs holds its bias several times.
  hint: >-
    Is the line that adds `b` inside a loop over channels or weights? Or do you add `b` inside
    `np.sum(...)`?
  instruction: Add the bias once for each output.
  within:
    conv1x1_backward conv2d_backward:
      title: db is counted more than once
      explanation: Your `db` counts the gradient once for every input channel.
      hint: >-
        Is `db` added up inside a loop over the input channels, or from an array that has an axis
        for them?
      instruction: Add each entry of `dy` to `db` only once.

wrong-bias:
  title: An output gets the wrong bias
  by_hand: You used the bias of another filter.
  explanation: >-
    Each filter has one bias. Some of your outputs get a bias that belongs to another filter.
  hint: Which index picks the bias? If you add the whole of `b`, along which axis does it run?
  instruction: Give each map the bias of its own filter, and no other.

# Counting

channels-not-counted:
  title: The input channels are missing from the count
  by_hand: You counted only one input channel.
  explanation: Your code counts as if there were only one input channel.
  hint: How many input values does one output use, if the image has three channels?
  instruction: Count the input channels too.

biases-counted:
  title: Check whether you count the biases
  by_hand: You counted the biases too.
  explanation: >-
    Your count has one extra for each output unit or channel, as if it included the biases.
  hint: The docstring asks for the weights only.
  instruction: Do not count the biases.

one-addition-too-many:
  title: Each output has one addition too many
  by_hand: You counted one addition for each multiplication.
  explanation: Your code counts one addition for each multiplication.
  hint: How many plus signs do you need to add three numbers?
  instruction: Count the additions in one sum again.

layers-reversed:
  title: Check the order of the layers
  by_hand: You took the layers in reverse order.
  explanation: Your code behaves as if the layers were listed in reverse order.
  hint: Draw two layers, of which only one has a stride. Whose stride widens whose window?
  instruction: Treat the first pair in the list as the layer that reads the input.

stride-too-early:
  title: A layer's stride is applied to its own kernel
  by_hand: You applied a layer's stride to its own kernel.
  explanation: >-
    Your answer lets each stride widen the window of its own layer. A stride only sets the distance
    between windows.
  hint: How many pixels does one output of a single layer see, with a kernel of 3 and a stride of 2?
  instruction: Let each stride affect only the layers after it.

strides-not-multiplied:
  title: An earlier stride is forgotten
  by_hand: You used only the latest stride, and not the product of all earlier ones.
  explanation: Your answer leaves out the stride of at least one earlier layer.
  hint: After two layers with a stride of 2, neighbouring outputs are 4 input pixels apart.
  instruction: Multiply all the earlier strides together.

# Gradients

overwrites-gradient:
  title: Parts of a gradient are lost
  by_hand: You kept only one of the terms that should be added up.
  explanation: >-
    A pixel, a weight or a bias that is used for several outputs gets some gradient from each of
    them. Your code loses some of these parts.
  hint: >-
    Look for `=` where you need `+=`, or for a line that starts again from zeros inside a loop. With
    an array of indices, even `+=` adds only once for an index that appears twice.
  instruction: Add up the gradient from all the outputs.
  within:
    col2im:
      title: Entries are lost where windows overlap
      explanation: >-
        A pixel that lies in several windows should get an entry from each. Your code loses some of
        them.
      hint: >-
        Look for `=` where you need `+=`. With an array of indices, even `+=` adds only once for an
        index that appears twice, and `np.add.at` adds every time.
      torch_hint: >-
        Look for `=` where you need `+=`. With a tensor of indices, even `+=` adds only once for an
        index that appears twice, and `index_add_` adds every time.
      instruction: Add up the entries of all the windows that contain a pixel.
    conv_transpose2d:
      title: Stamps are lost where they overlap
      explanation: Where stamps overlap, your code loses some of them.
      hint: Do you use `=` where you need `+=`?
      instruction: Add up the stamps where they overlap.

upstream-gradient-unused:
  title: A gradient does not depend on the values of dy
  by_hand: You did not multiply by `dy`.
  explanation: Your code behaves as if every entry of `dy` were 1, in at least one of the gradients.
  hint: >-
    Each output adds something to the gradient. By the chain rule, which number must that be
    multiplied by?
  instruction: Multiply what each output adds by its entry of `dy`.

wrong-sum-axes:
  title: Check the axes that you sum over for db
  explanation: There is one bias for each filter, so `db` should have one value for each filter.
  hint: Write down what each axis of `dy` stands for. Add up along all of them except the filters.
  instruction: Sum `dy` so that one value is left for each filter.

finite-differences:
  title: Check very large numbers
  explanation: Your code goes wrong in the case below, where the numbers are near 1e12.
  hint: >-
    Do you estimate a gradient by moving an entry a little? On such large numbers, rounding hides
    that small change. If you do not, look for `clip` or a type such as `float16`.
  instruction: Compute the result from its exact formula.

missing-factor-two:
  title: A factor of 2 is missing
  explanation: Your code behaves as if the gradient of the loss had no factor of 2.
  hint: What is the derivative of `error ** 2`?
  instruction: Use the whole gradient, with the factor 2 of the squared error.

gradient-ascent:
  title: The steps go in the wrong direction
  explanation: Your steps go with the gradient, but they should go against it.
  hint: >-
    Check two signs: the one in the difference from the target, and the one in the line that changes
    the kernel.
  instruction: Make each step go against the gradient of the loss.
  within:
    Conv2D:
      explanation: After `step`, `w` or `b` has moved in the wrong direction.
      hint: A step goes against the gradient. Check the sign of your update, and of `dw` and `db`.

stale-gradient:
  title: Every step uses the first gradient
  explanation: Your later steps repeat the first one.
  hint: Which kernel do you use for the prediction in the second step?
  instruction: Work out the gradient again in every step.

step-count:
  title: The number of steps is off by one
  explanation: Your code behaves as if it took one step more, or one step fewer, than was asked for.
  hint: How often does your loop run when `steps` is 0, and when it is 1?
  instruction: Return the kernel after exactly `steps` steps.

# Pooling

maximum-starts-at-zero:
  title: Check windows that hold only negative numbers
  explanation: Where a window holds only negative numbers, your code does not pick one of them.
  hint: >-
    If you keep the largest value so far, what does it start from? Do you compare with 0 anywhere?
  instruction: Make it work for windows that hold only negative numbers.

average-pooling:
  title: The whole window counts, and not only its maximum
  by_hand: You used the whole window, and not only its largest pixel.
  explanation: Your code takes the average of each window.
  hint: Look for `mean` or a division.
  instruction: Use only the largest entry of each window.
  within:
    maxpool_backward:
      explanation: Your code shares each entry of `dy` evenly over its window.
      hint: Only the largest pixel of a window has an effect on the output.
      instruction: Give each entry of `dy` to the largest pixel of its window.

minimum-not-maximum:
  title: The smallest value is picked
  by_hand: You took the smallest pixel of each window.
  explanation: Your code picks the minimum of each window.
  hint: Check the function that you call, or the direction of your comparison.
  instruction: Pick the largest value of each window.

pools-across-channels:
  title: The maximum is taken across channels or images
  explanation: >-
    The maximum should be taken within one channel of one image. Yours also looks at the others.
  hint: Check the shape of the window that you take the maximum of.
  instruction: Take the maximum within one channel of one image.

pools-whole-map:
  title: The maximum is taken over the whole map
  by_hand: You took the maximum of the whole image.
  explanation: Your code uses the largest value of the whole channel for every window.
  hint: Check the shape of the array that you take the maximum of.
  instruction: Take the maximum of each window by itself.

tie-rule:
  title: Check windows whose maximum appears twice
  explanation: >-
    Your code goes wrong in the case below, where a window holds its maximum more than once.
  hint: >-
    Read the rule for ties in the docstring. Only the first of the largest entries gets the
    gradient, going row by row.
  instruction: Give the gradient only to the first of the largest pixels.
  within:
    maxpool_forward:
      hint: >-
        A window whose largest value appears twice still gives that value, once. Follow such a
        window through your code.
      instruction: Give each window's largest value, however often it appears.

gradient-misrouted:
  title: Check which pixel gets the gradient
  by_hand: You put every gradient into the first window.
  explanation: >-
    Each entry of `dy` belongs to the largest pixel of its window. In the case below, a pixel gets
    an entry that is not its own, or misses one that is.
  hint: >-
    Take one window in the case below. Which pixel is the largest, and to which row and column of
    `dx` do you write?
  instruction: Give each entry of `dy` to the largest pixel of its window.

# What is returned

axes-mixed-up:
  title: The values are laid out in the wrong order
  by_hand: You mixed up the order of the axes.
  explanation: In the case below, your values lie along other axes than the docstring gives.
  hint: >-
    Write down what each axis stands for before you `reshape` or `stack`. A `reshape` cannot reorder
    axes, but a `transpose` can.
  instruction: Put the axes of the result in the order that the docstring gives.

column-order:
  title: The entries are in another order
  by_hand: You put the pixels or the windows in another order.
  explanation: Your result has its entries in another order than the docstring gives.
  hint: >-
    The docstring says in which row and column each pixel belongs. Compare that with the order of
    your loops or axes. A `reshape` cannot swap two axes, but a `transpose` can.
  instruction: Use the order that the docstring gives.
  within:
    col2im:
      explanation: Entries of `cols` end up at other pixels than the docstring gives.

wrong-number-of-axes:
  title: The values are right, but the shape is not
  explanation: Shapes must match exactly, even where an axis has the length 1.
  hint: Look at each `squeeze`, `reshape` and `sum`, and at how you create the array.
  instruction: Return exactly the shape that the docstring gives.

sum-left-undone:
  title: One sum is missing
  explanation: Your result keeps values apart that should be added up.
  hint: Compare the two shapes below. Which axis is left over?
  instruction: Add up along the axis that is left over.

results-swapped:
  title: Check the order of your results
  by_hand: You worked out another result than the one that is asked for.
  explanation: One of your results looks like the one that belongs in another place.
  hint: Compare your `return` with the part of the docstring under Returns.
  instruction: Return the results in the order that the docstring gives.
  within:
    Conv2D:
      title: Check which array goes where
      hint: >-
        What do `forward` and `backward` return, and what do you store in `w`, `b`, `dw` and `db`?
        Compare that with the docstrings.
      instruction: Return or store each array where the docstrings say.

wrong-result-count:
  title: Check the number of results
  explanation: Your function does not return a tuple with as many results as the docstring names.
  hint: Compare your `return` with the part of the docstring under Returns.
  instruction: Return every result that the docstring names, and no other.

extra-results:
  title: A tuple stands where an array belongs
  explanation: Your code gives a tuple where one array is asked for.
  hint: >-
    Compare your `return` with the part of the docstring under Returns. A comma makes a tuple, even
    at the end of a line.
  instruction: Give one array there, and not a tuple.
  within:
    Conv2D:
      hint: >-
        `forward` returns only the output, and `backward` only `dx`. A comma makes a tuple, even at
        the end of a line.

no-return:
  title: A result is None
  explanation: Your function gives `None` where a result belongs.
  hint: >-
    Does every path through the function end with `return` and a value? Printing a result does not
    return it.
  instruction: Return every result that the docstring names.
  within:
    Conv2D:
      explanation: A method returns `None`, or an attribute holds `None`, where an array belongs.
      hint: >-
        Do `forward` and `backward` end with `return` and a value? Do `w`, `b`, `dw` and `db` hold
        arrays from `__init__` on?
      instruction: Return or store an array there, as the docstrings say.

missing-error:
  title: An invalid call is accepted
  explanation: >-
    For the arguments below the docstring asks for an error, but your function does not raise one.
  hint: >-
    Read the part of the docstring under Raises, and find which rule this call breaks. Then follow
    the call through your code. Why does it not end in a `raise`?
  instruction: Raise the error that the docstring names.

mutates-input:
  title: An argument is changed
  explanation: After the call, an argument is no longer what was passed in.
  hint: >-
    `a -= b`, `a[...] = b` and `a.pop()` change `a` itself. After `b = a`, changing `b` can change
    `a` too, and a slice of a NumPy array is no copy either. `a.copy()` makes a copy.
  instruction: Work on a copy, and leave the arguments as they were.

undefined-name:
  title: A name is not defined
  explanation: Your code uses a name that has no value.
  hint: >-
    Check its spelling, and compare it with the function's parameters. A helper or a module must be
    defined or imported in the file that you hand in.
  instruction: Correct or define the name that the error mentions.

unassigned-variable:
  title: A variable is used before it is set
  explanation: In the case below, a variable is read before any line has given it a value.
  hint: >-
    Find where you set it. Is that inside an `if`, inside a loop that did not run, or further down?
  instruction: Give the variable a value before you use it.

# Layers as objects

attribute-missing:
  title: The layer lacks a method or an attribute
  explanation: Your layer is asked for a name that it does not have at that moment.
  hint: >-
    Compare the name in the error with the handout, and with the rest of your class. Is it set on
    `self` before it is read?
  instruction: Correct the name that the error mentions, or define it before it is used.

gradients-not-accumulated:
  title: The gradients of two calls do not add up
  explanation: >-
    A second call of `backward` should add to `dw` and `db`. Your code keeps only what the latest
    call gives, in at least one of them.
  hint: >-
    Does `backward` give `self.dw` or `self.db` a new value, such as zeros or this call's gradient?
    What they held must stay in the sum.
  instruction: Make `backward` add to `self.dw` and `self.db`.

gradients-cleared-by-forward:
  title: A gradient is gone after forward
  explanation: What `backward` added to `dw` or `db` is lost after the next `forward`.
  hint: >-
    A batch may be fed in pieces, each with its own `forward`. Only `zero_grad` may clear the
    gradients.
  instruction: Leave `dw` and `db` alone in `forward`.

gradients-not-cleared:
  title: A gradient is still there after zero_grad
  explanation: After `zero_grad`, your `dw` or `db` still holds what an earlier `backward` added.
  hint: Does `zero_grad` change both `self.dw` and `self.db`, and not only local names?
  instruction: Set both `self.dw` and `self.db` to zeros.

stale-input:
  title: backward uses the wrong input
  explanation: Your `dw` does not come from the input of this layer's latest `forward`.
  hint: >-
    What does `forward` store for `backward`? Does each call replace it, and does each layer have
    its own?
  instruction: Make `backward` use the input of this layer's latest `forward`.

weights-not-copied:
  title: The layer shares an array with the caller
  explanation: >-
    When the caller later changes the array that was passed as `w` or `b`, your layer changes too.
  hint: >-
    `self.w = w` and `np.asarray(w)` make no copy. `w.copy()` does.
  instruction: Copy both `w` and `b` in `__init__`.

learning-rate-ignored:
  title: An update does not depend on the learning rate
  explanation: Your `step` moves `w` or `b` as if `lr` were 1.
  hint: Follow `lr` through `step`. Does it reach the updates of both `w` and `b`?
  instruction: Make the updates of both `w` and `b` scale with `lr`.

bias-not-trained:
  title: The biases do not learn
  explanation: After `step`, `b` is as it was.
  hint: The layer learns both `w` and `b`. Does `backward` store `db`, and does `step` use it?
  instruction: Move `b` too.

learning-rate-fixed:
  title: An update does not follow the learning rate
  explanation: Your `step` moves `w` or `b` as if `lr` were a fixed number.
  hint: Try `step(0.1)` and `step(2)`. The second call should move the weights 20 times as far.
  instruction: Make the updates of both `w` and `b` scale with the parameter `lr`.

gradients-not-arrays:
  title: A gradient is a single number, not an array
  explanation: >-
    In the case below, your `dw` or `db` is the number 0. It should be an array that is filled with
    zeros.
  hint: The gradients should always have the shapes of `w` and `b`. Look at `np.zeros_like`.
  instruction: Make `dw` and `db` arrays of zeros, wherever you create or clear them.

gradients-cleared-by-step:
  title: A gradient is gone after step
  explanation: After `step`, `dw` or `db` has lost its values. Only `zero_grad` should clear them.
  hint: Does your `step` call `zero_grad`, or assign to `dw` and `db`?
  instruction: Change only `w` and `b` in `step`.

input-size-fixed:
  title: Check inputs that change in size
  explanation: Your layer fails when a later input has another size than an earlier one.
  hint: Does your layer keep an array or a size from the first call of `forward`, and use it again?
  instruction: Make the layer work when the size of `x` changes from call to call.
