"""``launch`` in a process of its own: ``launcher.py WORKERS HOST_FILE|- SCRIPT [ARG...]``."""

import sys
import textwrap

from deap_wordle.errors import InputError
from deap_wordle.parallel.hosts import read_hosts
from deap_wordle.parallel.pool import launch

REFUSED = 66


def launch_command(folder, source, *args, workers, hosts="-"):
    script = folder / "script.py"
    script.write_text(textwrap.dedent(source))
    return [sys.executable, "-P", __file__, str(workers), str(hosts), str(script), *args]


def _say(message):
    print(message, file=sys.stderr)


if __name__ == "__main__":
    _, workers, host_file, script, *args = sys.argv
    try:
        hosts = None if host_file == "-" else read_hosts(host_file)
        count = None if workers == "None" else int(workers)
        sys.exit(launch(script, args, workers=count, hosts=hosts, notify=_say))
    except InputError as error:
        _say(error)
        sys.exit(REFUSED)
