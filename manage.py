#!/usr/bin/env python
from quakeapp.cli import main

if __name__ == "__main__":
    main()
