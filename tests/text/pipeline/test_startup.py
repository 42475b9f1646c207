"""What the command leaves out to start and end sooner."""

import subprocess
import sys

from tests.text.samples import STORY

# Its handler is registered after the command's own, as a library's would be.
SCRIPT = """
import atexit, sys
import mln

def report():
    print("spacy.cli" in sys.modules, "spacy_version" in sys.modules["spacy"].info())

def main():
    import temporal.cli
    atexit.register(report)
    return temporal.cli.main() + 3

mln.support.run_process("tlink", "__main__")
"""


def test_spacys_commands_wait_until_they_are_used_and_exit_handlers_still_run():
    command = [sys.executable, "-c", SCRIPT, "annotate", "-"]
    done = subprocess.run(command, input=STORY, capture_output=True, text=True, check=False)
    assert done.stdout.endswith("False True\n")
    assert done.returncode == 3
