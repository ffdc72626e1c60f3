"""Every constant that decides who gets the work.

The unit of *work* is about a nanosecond of a fast core. Engines count it without a clock, and
`benchmarks/work.py` calibrates them. A *set-up* is the work of making one part of the matrix
ready for a kernel. A *share* is a task's claim on the work; a search near its end has about 1.
"""

# fmt: off
# Name             Value         Unit, and reason
ROUND_SECONDS    = 0.1         # seconds between looks at the deadline, progress and checkpoint
POLL_SECONDS     = 0.002       # seconds before an idle thread looks again for a turn
TURN             = 0.3         # of a task's work so far, so that Python is seldom paid for
SHORTEST_TURN    = 200_000     # work: several times what a turn itself costs
LONGEST_TURN     = 8_000_000   # work: short enough for Ctrl-C
WORK_PER_TURN    = 30_000      # work that Python spends around a turn
WORK_PER_LISTED  = 2000        # work of handing one solution to Python
WORK_ALONE       = 4_000_000   # work before threads join in, which would slow a short count
LISTING_ALONE    = 100_000_000 # the same for a listing, so that short ones keep their order
SEEKING_OPENING  = 3_000_000   # work that dancing links have alone, where one solution may do

TRUST            = 0.85        # a search's share is (work done / all its work) to this power
HOPELESS         = 100         # times its work: a forecast past this tells no more
ENTRY            = 0.07        # the share of a search that has no forecast yet
LEARNING         = 0.12        # the least for one that learns, at first or with no solution known
LEAST_PROMISE    = 0.03        # all of these are multiplied by the engine's promise, or by this
LOOK_BACK        = 12          # a trend is taken since the work was so many times less
GLANCE           = 50_000      # work for measuring a search's tree before it begins
TRIAL            = 40          # set-ups of search, after which it may oust a twin or be ousted
LONG             = 8           # times its work: with such a forecast, a search tries another order
PREPARING        = 0.4         # of its work, for finding that order
SETTLED          = 500_000_000 # work, after which a resumed sweep keeps its order
SHRUNK           = 0.9         # of the entries: if presolve leaves fewer, the engines begin again

# These shares are multiples of a hopeless search's.
PRESOLVE         = 1           # what its first turn has left undone seldom matters
REFUTATION       = 8           # it stops at the first solution, so it costs little where it fails
SAT_COUNTING     = 1           # it wins a count only where there are next to no solutions
SAT_SEEKING      = 15          # these three get most of a hopeless search for one solution
RESTARTS         = 8
LOCAL_SEARCH     = 12
FEW              = 100         # solutions: with more, CaDiCaL withdraws from a count

FIRST_LOOK       = 0.1         # the share of the look for symmetry, which often pays severalfold
NO_SYMMETRY      = 0.004       # and after it, since symmetry may yet appear below the root
SMALL_GROUP      = 200         # symmetries, which an engine can use in its own order of branching
FOLDING_TRIAL    = 30          # nodes, for a large group to show a gain
FULL_GAIN        = 1e6         # subproblems for each node, at which folding has a share of 1
PIECE            = 600         # set-ups of search in each piece of a long count
PIECES           = 16, 2000    # the fewest and the most
ORBIT_PIECES     = 150         # the most that a small group may leave
MOST_REMEMBERED  = 500_000     # options in listed solutions; past that, one search goes on alone
DRY_SPELL        = 2           # times its work up to its last solution; then the rest is raced

# Shares in a listing of classes:
COUNTING         = 4           # the count, without which it cannot end early
REJECTING        = 0.15        # isomorph rejection, which is slow but sure
SAMPLING         = 0.5         # each source of random solutions; less as it repeats itself
WORK_PER_FORM    = 200_000     # work that Python spends around a canonical form

# For the cheapest, shares are multiples of that of the passes of branch and bound.
PRICING          = 50          # the linear programme, which often settles the question
DIVE             = 2           # it finds the solutions that the passes need to end
FIRST_SOLUTION   = 1.5         # the race for any solution, or for a proof that there is none
IMPROVING        = 0.7         # local search
DIAGRAM          = 3           # times what the same sweep would get in a count
HIGHS            = 6           # nothing tells whether it will win, and it often does
HIGHS_GROWTH     = 3           # seconds, for each of which it gains that share again
HEAD_START       = 100_000_000 # work that starting HiGHS counts as, which small problems are spared
# fmt: on
