from verblattice.cli.main import main

main()
