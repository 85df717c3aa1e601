"""What `spindrift validate` runs."""

import sys

from requirements import require_modules

if __name__ == "__main__":
    require_modules("validation")

    from spindrift_validate.command import main

    sys.exit(main(sys.argv[1:]))
