from tewa.cli import main

main()
