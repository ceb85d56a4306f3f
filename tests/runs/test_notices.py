import os
import subprocess
import sys

import pytest

SCRIPT = """
import os, sys
from deap_wordle.runs.notices import tell_user
ours, theirs = os.openpty()
os.dup2(theirs, 2)
os.close(ours)
tell_user("nobody is there")
sys.exit(129)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs a terminal")
def test_a_message_to_a_terminal_that_hung_up_changes_neither_a_scripts_course_nor_its_status():
    assert subprocess.run([sys.executable, "-c", SCRIPT]).returncode == 129
