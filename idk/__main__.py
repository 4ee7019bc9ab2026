"""`python -m idk` is the `idk` command."""

from idk.cli import main

if __name__ == "__main__":
    main()
