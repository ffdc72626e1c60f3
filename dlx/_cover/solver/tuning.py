"""Every constant that decides who gets the work.

The unit of *work* is about a nanosecond of a fast core. Engines count it without a clock, and
`benchmarks/work.py` calibrates them. A *set-up* is the work of making one part of the matrix
ready for a kernel. A *share* is a task's claim on the work; a search that is half done has about 1.
"""

# fmt: off
# Name             Value           Unit, and reason
ROUND_SECONDS    = 0.1           # seconds between looks at the deadline, progress and checkpoint
POLL_SECONDS     = 0.002         # seconds before an idle thread looks again for a turn
TURN             = 0.2           # of a task's work so far: Python is paid for seldom, and soon told
SHORTEST_TURN    = 200_000       # work: several times what a turn itself costs
LONGEST_TURN     = 8_000_000     # work: short enough for Ctrl-C
WORK_PER_TURN    = 30_000        # work that Python spends around a turn
WORK_PER_LISTED  = 2000          # work of handing one solution to Python
WORK_ALONE       = 4_000_000     # work before threads join in, which costs more than a short count
LISTING_ALONE    = 100_000_000   # the same for a listing, so that short ones keep their order

OPENING          = 1             # set-ups that dancing links have alone, in which small problems end
SEEKING_OPENING  = 3_000_000     # more work for them, where one solution may be enough
TRUST            = 0.7           # a search's share is (work done / work left) to this power
HOPELESS         = 60            # times its work: a forecast past this tells no more
LOOK_BACK        = 6             # a trend is taken since the work was so many times less
EXPONENTIAL      = 10            # the power of the work at which progress is taken to be by a factor
PROBING          = 0.03          # of a search's work, at each doubling, for measuring its tree
TRIAL            = 20            # set-ups of search, after which it may oust a twin or be ousted
OUSTING          = 2             # times the twin's forecast
LONG             = 4             # times its work: with such a forecast, a search tries another order
PREPARING        = 0.3           # of its work, for finding that order
SHRUNK           = 0.9           # of the entries: if presolve leaves fewer, the engines begin again

# These shares are multiples of a hopeless search's.
REASONING        = 0.5           # presolve, the refutation, and the first look for symmetry
NO_SYMMETRY      = 0.1           # after that look, since symmetry may yet appear below the root
SAT_COUNTING     = 0.4           # it wins a count only where there are next to no solutions
SAT_SEEKING      = 5             # these three get most of a hopeless search for one solution
RESTARTS         = 3
LOCAL_SEARCH     = 5
FEW              = 100           # solutions: with more, CaDiCaL withdraws from a count

SMALL_GROUP      = 200           # symmetries, which an engine can use in its own order of branching
FOLDING_TRIAL    = 30            # nodes, for a large group to show a gain
FULL_GAIN        = 1e6           # subproblems for each node, at which folding has a share of 1
PIECE            = 200           # set-ups of search in each piece of a long count
PIECES           = 16, 2000      # the fewest and the most
ORBIT_PIECES     = 150           # the most that a small group may leave
MOST_REMEMBERED  = 500_000       # options in listed solutions; past that, one search goes on alone
DRY_SPELL        = 2             # times its work up to its last solution; then the rest is raced

# For the cheapest, shares are multiples of that of the passes of branch and bound.
DIVE             = 2             # it finds the solutions that the passes need to end
FIRST_SOLUTION   = 1.5           # the race for any solution, or for a proof that there is none
IMPROVING        = 0.7           # local search
DIAGRAM          = 5             # times what the same sweep would get in a count
HIGHS            = 6             # nothing tells whether it will win, and it often does
HEAD_START       = 100_000_000   # work that starting HiGHS is taken to cost, which small problems save
# fmt: on
