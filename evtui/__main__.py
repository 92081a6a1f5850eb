import sys

from evtui.cli import main

sys.exit(main())
