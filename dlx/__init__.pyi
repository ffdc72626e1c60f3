# The public names, for type checkers. At run time they are imported as they are used.
from dlx._clauses import Clauses as Clauses
from dlx._cover.model.problem import Color as Color
from dlx._cover.model.problem import ExactCover as ExactCover
from dlx._cover.results import *  # noqa: F403
from dlx._cover.solver.schedule import Schedule as Schedule
from dlx._cover.solver.schedule import Task as Task
from dlx._plugins.hooks import hookimpl as hookimpl
from dlx._system.storage import replace_file as replace_file
from dlx._version import __version__ as __version__
from dlx._xml import read_xml as read_xml
from dlx.api import *  # noqa: F403
from dlx.errors import *  # noqa: F403
from dlx.limits import Limits as Limits
from dlx.picture import Cell as Cell
from dlx.picture import Picture as Picture
from dlx.puzzle import Format as Format
from dlx.puzzle import Puzzle as Puzzle
from dlx.space import StateSpace as StateSpace
from dlx.spec import Figure as Figure
from dlx.spec import File as File
from dlx.spec import Line as Line
from dlx.spec import Spec as Spec
