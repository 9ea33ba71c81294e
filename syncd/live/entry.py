"""The script that a connected agent runs: `python -I -S entry.py AGENT [SHARE/SHARES]`.

It exits 0 whatever happens, since some agents take a failure for a denial.
"""

import os
import sys

if __name__ == "__main__":
    try:
        sys.path.append(os.path.dirname(os.path.dirname(os.path.dirname(__file__))))
        # By name: this file stands above every package, wherever it lies.
        __import__("syncd.hooks.serving", fromlist=["main"]).main(sys.argv[1:])
    finally:
        os._exit(0)
