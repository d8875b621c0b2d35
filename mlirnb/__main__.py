"""`python -m mlirnb`."""

import sys

from mlirnb.frontends.command import main

sys.exit(main())
