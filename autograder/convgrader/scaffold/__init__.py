"""Starting a course, or an assignment in one."""
