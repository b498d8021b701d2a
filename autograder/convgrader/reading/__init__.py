"""From a submission's files to the statements that each answer needs. Students receive it too."""
