from quakeapp.cli import main

main()
