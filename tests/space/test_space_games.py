"""Alpha-beta against plain minimax."""

from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx.space import best_move


class Tree:
    """A state is its score and the states that follow it."""

    def moves(self, state):
        return enumerate(state[1])

    def score(self, state):
        return state[0]


class Nim:
    """Take from one to three matches. Whoever takes the last one wins."""

    def moves(self, state):
        return [(take, state - take) for take in range(1, min(state, 3) + 1)]

    def score(self, state):
        return 0 if state else -1


def minimax(state, depth):
    score, following = state
    if depth == 0 or not following:
        return score
    return max(-minimax(child, depth - 1) for child in following)


@st.composite
def trees(draw):
    random = draw(st.randoms(use_true_random=True))

    def grow(height, fewest=0):
        width = random.randint(fewest, 4) if height else 0
        return random.randint(-9, 9), [grow(height - 1) for _ in range(width)]

    return grow(draw(st.integers(1, 5)), fewest=1)


@settings(max_examples=150)
@given(trees(), st.none() | st.integers(1, 5))
def test_the_move_is_as_good_as_that_of_minimax(tree, max_depth):
    depth = max_depth or 99
    move = best_move(Tree(), tree, max_depth=max_depth)
    assert -minimax(tree[1][move], depth - 1) == minimax(tree, depth)


@given(trees(), st.integers(1, 40))
def test_a_budget_of_nodes_is_kept_and_still_gives_a_move(tree, budget):
    limits = dlx.Limits()
    assert best_move(Tree(), tree, limits, max_nodes=budget) in range(len(tree[1]))
    assert limits.nodes <= budget


@pytest.mark.parametrize("matches", [1, 2, 3, 5, 6, 7, 13, 14, 15])
def test_nim_is_won_by_leaving_a_multiple_of_four(matches):
    assert best_move(Nim(), matches) == matches % 4


def test_a_finished_game_has_no_move():
    assert best_move(Nim(), 0) is None


def test_refuted_lines_are_not_searched():
    def level(height):
        return 0, [level(height - 1)] * 6 if height else []

    limits = dlx.Limits()
    best_move(Tree(), level(6), limits, max_depth=6)
    assert limits.nodes < 6**5 / 10  # minimax expands 6**5 states on the last level alone


def test_an_endless_game_is_searched_as_deep_as_the_limits_allow():
    class Trap:
        """Bait looks good for one move only, and the game never ends."""

        def moves(self, state):
            opening, played = state
            return [(move, (opening or move, played + 1)) for move in ("bait", "safe")]

        def score(self, state):
            opening, played = state
            gain = 0 if opening == "safe" else 1 if played == 1 else -1
            return gain * (-1) ** played

    start = None, 0
    assert best_move(Trap(), start, max_depth=1) == "bait"
    assert best_move(Trap(), start, max_nodes=4) == "safe"
    assert best_move(Trap(), start, dlx.Limits(0.5)) == "safe"


def test_no_time_to_list_the_moves_is_a_stop():
    game = Nim()
    game.moves = lambda state: ((move, state) for move in count())
    with pytest.raises(dlx.Stopped):
        best_move(game, 1, dlx.Limits(0.01))


@pytest.mark.parametrize("name", ["max_depth", "max_nodes"])
def test_a_limit_of_zero_is_refused(name):
    with pytest.raises(ValueError, match=f"{name} must be 1 or more"):
        best_move(Nim(), 5, **{name: 0})
