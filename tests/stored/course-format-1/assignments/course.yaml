id: "course-format-1"
