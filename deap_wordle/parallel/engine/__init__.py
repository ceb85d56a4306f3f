"""SCOOP 0.7.2.0, with our fixes. All use of its private API is in this package.

SCOOP's broker still deals out the tasks, and its controller still runs them. What changes:

- Every message goes through the broker's socket files. Stock workers listen on all interfaces.
- A process asks for one task, and only when it is idle. Stock ones queue several.
- The broker keeps a task until its result is in, and deals it again if its worker is lost. That
  replaces the stock heartbeat thread, which races with the main thread on one socket.
- No name is looked up. Stock SCOOP asks DNS about this machine on import, for its launcher alone.
"""

import socket
import warnings

# Its source has invalid escapes, which show unless the installer compiled it.
warnings.filterwarnings("ignore", ".*invalid escape", module=r".*\bscoop\b")

_resolvers = {name: getattr(socket, name) for name in ("getfqdn", "gethostbyname_ex")}
vars(socket).update(getfqdn=socket.gethostname, gethostbyname_ex=lambda name: (name, [], []))
try:
    from scoop import utils as utils
finally:
    vars(socket).update(_resolvers)
