"""Running answers in a child process that returns plain values. Students receive it too."""
