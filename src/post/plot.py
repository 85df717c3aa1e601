"""What `spindrift plot` runs."""

import importlib.util
import sys

if __name__ == "__main__":
    missing = [
        name for name in ("h5py", "matplotlib", "numpy") if not importlib.util.find_spec(name)
    ]
    if missing:
        sys.exit(
            f"error: plotting needs {', '.join(missing)}, which {sys.executable} does not have\n"
            f"  on Debian: apt install {' '.join('python3-' + name for name in missing)}\n"
            "  or set SPINDRIFT_PYTHON to a Python that has them"
        )

    from spindrift_plot.command import main

    sys.exit(main(sys.argv[1:]))
