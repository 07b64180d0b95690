from .accumulate import *  # noqa: F403
from .correlate import *  # noqa: F403
from .detect import *  # noqa: F403
from .outline import *  # noqa: F403
from .training import *  # noqa: F403
