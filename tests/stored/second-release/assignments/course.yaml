id: sums-course
