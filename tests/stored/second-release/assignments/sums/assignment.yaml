title: Moving sums
total_points: 100
question_points: 10

exercises:
  moving_sum:
    criteria:
      worked-example: {points: 10, title: "The handout's worked example"}
      baseline: {points: 60, title: "Windows of 2 to 4 entries"}
      extremes: {points: 20, title: "Windows of one entry, and of the whole signal"}
      arguments-unchanged: {points: 10, title: "Arguments are left unchanged"}
