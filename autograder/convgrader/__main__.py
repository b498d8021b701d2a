from convgrader.cli import main

main()
