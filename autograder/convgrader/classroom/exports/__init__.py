"""The gradebook files that Canvas, Moodle and Blackboard export."""
