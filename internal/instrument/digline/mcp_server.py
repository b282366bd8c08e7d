"""Start the digline-mcp of this environment, with the flags that its version needs."""

import gc
import sys
from importlib.metadata import version

if __name__ == "__main__":
    # The server lives for one call, and collecting garbage slows its imports.
    gc.disable()
    from digline_mcp.server import main

    release = tuple(int(part) for part in version("digline-mcp").split(".")[:2])
    names = ["--names", "clear"] if release >= (0, 7) else []

    raise SystemExit(main(["--root", sys.argv[1], *names]))
