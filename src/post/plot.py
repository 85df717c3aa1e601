"""What `spindrift plot` and `spindrift report` run."""

import sys

from requirements import require_modules

if __name__ == "__main__":
    require_modules("plotting")

    from spindrift_plot.command import main

    sys.exit(main(sys.argv[1:]))
