import sys

from evtui.cli.main import main

sys.exit(main())
