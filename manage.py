#!/usr/bin/env python3
"""The same program as the `tewa` command."""

from tewa.cli import main

if __name__ == "__main__":
    main()
