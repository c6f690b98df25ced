"""The records that the compiler writes and the kernels read.

There are three buffers of 8-byte words. The *program* never changes and is shared. A *row* is all that changes in
one character. The *work* buffer is one thread's scratch. A field that refers to a record holds its offset in words.

An *operand* is where a number is read from: a word of the row if it is 0 or more, else word `-operand` of the work
buffer, which starts out holding the constants and takes the results that need not outlive a tick.
"""

from graph_core.runtime.records.base import *  # noqa: F403
from graph_core.runtime.records.machines import *  # noqa: F403
from graph_core.runtime.records.program import *  # noqa: F403
from graph_core.runtime.records.row import *  # noqa: F403
from graph_core.runtime.records.stages import *  # noqa: F403
from graph_core.runtime.records.work import *  # noqa: F403
