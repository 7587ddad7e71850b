from antahkarana.cli import main

main()
