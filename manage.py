#!/usr/bin/env python
from moderation.cli import main

if __name__ == "__main__":
    main()
