import sys

from mln.cli import main

sys.exit(main())
