def moving_sum(x, width):
    y = [sum(x[i : i + width]) for i in range(len(x) - width + 1)]
    x += 1
    return y


WRITTEN_ANSWER = 'It is spread out.'
