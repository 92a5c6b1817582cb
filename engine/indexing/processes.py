"""Starting one of picsift's own modules as a program."""

import os
import subprocess
import sys


def start(
    module: str, *arguments: str | os.PathLike[str], **variables: str
) -> subprocess.Popen[bytes]:
    """With pipes to and from it. It imports what this process would."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | variables | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        process_group=0,  # Ctrl-C is for the parent, which then stores what is done
    )
