"""The one reader of spec files: encodings, settings, grids and figures."""

from dlx.spec._file import File, held_messages
from dlx.spec._lines import Figure, Line
from dlx.spec._spec import Spec, conclude, named_puzzle, unread_copy
