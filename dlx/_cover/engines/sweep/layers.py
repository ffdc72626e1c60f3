"""The two layers that a sweep holds: the states before one stage, and those after it.

A *row* is a state's key and then its count. New rows are only appended, to a *shard* that their
hash picks. Equal ones are merged when that shard is read, in a table small enough for the cache.

Any number of threads may join in and leave. Each claims a shard at a time, and whoever finishes
the last one opens the next layer.
"""

import numpy as np

from dlx._cover.engines import limbs
from dlx._cover.engines.sweep.diagram import Drawing, is_full, union
from dlx._cover.model.matrix import Indices, Ints, Words
from dlx.jit import Constant, Struct, inline, kernel, routine
from dlx.jit.words import exchange, fetch_add, paged_zeros, prefetch, product_bits

RUNNING, FINISHED, FULL, ILL_FITTING = range(4)
"""The last means that the counts need more limbs, or the layer more shards."""

_SHARD_WORDS, _SHARD_WORK, _MOST_SHARDS = 1 << 14, 1 << 19, 1 << 14
_CHUNK_WORDS = 520  # not a power of two, or all headers would share one set of the cache
_END, _NEXT, _HEADER = range(3)
_NO_CHUNK, _FIRST_CHUNK = 0, 8
_UNCLAIMED, _UNFINISHED, _CHUNKS, _ROWS, _TOPS, _MERGED, _WORK, _STATUS = range(0, 64, 8)
_TOP_SHIFT = 24
_LONGEST_WAIT = 20_000  # looks for a shard, while others finish theirs


class Layers(Struct):
    """Rows lie in linked chunks of one pool. The two layers fill it from its two ends."""

    words: Constant  # of a key
    limbs: Constant  # of a count
    chunk_words: Constant
    chunks: Constant
    drawing: Drawing  # if it is in use, a row has a node in place of a count
    effort: Words  # by stage: a guess at the work of one row
    pool: Words
    newest: Words  # by end of the pool, and by shard: its newest chunk
    shared: Words  # the counters that threads change, a cache line apart
    stage: int
    shards: int
    next_shards: int
    room: int  # chunks for the next layer
    rows: int
    # By stage:
    read: Words  # how many rows it had
    merged: Words  # and how many states
    spent: Words

    def __init__(self, pool: Words, words: int, limbs: int, effort: Words, drawing: Drawing):
        super().__init__()
        self.words, self.limbs, self.effort, self.drawing = words, limbs, effort, drawing
        self.chunk_words = chunk_words(words + limbs)
        self.pool, self.chunks = pool, (len(pool) - _FIRST_CHUNK) // self.chunk_words
        pool[_NO_CHUNK + _END] = 1 << 60  # so that it always looks full
        most_shards = min(1 << max(self.chunks // 4, 1).bit_length() - 1, _MOST_SHARDS)
        self.newest, self.shared = np.zeros(2 * most_shards, np.int64), np.zeros(64, np.int64)

    @property
    def status(self) -> int:
        return int(self.shared[_STATUS])

    @property
    def share_of_layer(self) -> float:
        return 1 - max(int(self.shared[_UNFINISHED]), 0) / self.shards


def chunk_words(row_words: int) -> int:
    return max(_CHUNK_WORDS, 4 * row_words + _HEADER)


def needs_a_limb(rows: Ints) -> bool:
    """Whether the sum of these rows' counts might not fit."""
    return int(((rows[:, -1] >> _TOP_SHIFT) + 1).sum()) >> limbs.LIMB_BITS - _TOP_SHIFT > 0


class Worker(Struct):
    """One thread's share of a sweep."""

    layers: Layers
    work: int
    pause_at: int
    nodes: int
    # The shard at hand:
    has_shard: int
    chunk: int  # the next to read
    count: int  # its distinct states
    keys: Words
    counts: Words
    table: Indices  # by hash: a state's number, from 1
    table_size: int
    # What it has done with it:
    began_at: int
    merged: int
    written: int
    tops: int  # a bound on the sum of the counts written
    # The next layer:
    stage: int  # for which `open` holds
    open: Words  # by shard: the chunk that it is filling
    flat: Words  # rows side by side, to load or unload

    def __init__(self, layers: Layers):
        super().__init__()
        self.layers, self.stage = layers, -2
        words = max(8 * _SHARD_WORDS, 4 * layers.chunk_words)
        rows = words // (layers.words + layers.limbs)
        self.keys = np.empty(rows * layers.words, np.int64)
        self.counts = np.empty(rows * layers.limbs, np.int64)
        self.table = np.empty(2 << rows.bit_length(), np.int32)
        self.open = np.empty(len(layers.newest) // 2, np.int64)

    def load(self, stage: int, rows: Ints) -> None:
        self.flat, self.layers.stage = rows.ravel(), stage - 1
        _load(self)
        self.flat = np.empty(0, np.int64)

    def unload(self) -> Ints:
        """A copy of the layer that is being read, with equal states close together."""
        layers = self.layers
        self.flat = rows = paged_zeros(layers.rows * (layers.words + layers.limbs), np.int64)
        _unload(self)
        self.flat = np.empty(0, np.int64)
        return rows.reshape(-1, layers.words + layers.limbs)


@inline
def append(w: Worker, keys: Words, at: int, words: int) -> int:
    """Add a row with this key to the next layer. Returns where its count goes, or 0 if nowhere."""
    layers = w.layers
    shard = _hash(keys, at, words) >> 40 & layers.next_shards - 1
    chunk, size = w.open[shard], words + layers.limbs
    row = layers.pool[chunk + _END]
    if row + size > chunk + layers.chunk_words:
        chunk = _new_chunk(w, shard)
        if chunk == _NO_CHUNK:
            return 0
        row = chunk + _HEADER
    layers.pool[chunk + _END] = row + size
    for word in range(words):
        layers.pool[row + word] = keys[at + word]
    w.written += 1
    return int(row + words)


@inline
def copy_count(w: Worker, to: int, counts: Words, at: int, length: int) -> None:
    for limb in range(length):
        w.layers.pool[to + limb] = counts[at + limb]
    w.tops += (counts[at + length - 1] >> _TOP_SHIFT) + 1


@routine
def next_states(w: Worker) -> bool:
    """Fill `keys` and `counts` with distinct states, unless it is time to return to Python."""
    layers = w.layers
    if is_full(layers.drawing):
        exchange(layers.shared, _STATUS, FULL)
    while w.chunk == _NO_CHUNK or layers.shared[_STATUS] != RUNNING:
        if w.has_shard:
            _finish_shard(w)
        if w.work >= w.pause_at or not _claim_shard(w):
            return False
    for slot in range(w.table_size):
        w.table[slot] = 0
    w.count = 0
    # With its sizes constant, the compiler keeps a row in registers.
    if layers.words > 1 or layers.limbs > 3 or layers.drawing.size:
        _merge(w, layers.words, layers.limbs, layers.drawing.size > 0)
    elif layers.limbs == 1:
        _merge(w, 1, 1, False)
    elif layers.limbs == 2:
        _merge(w, 1, 2, False)
    else:
        _merge(w, 1, 3, False)
    w.merged, w.nodes = w.merged + w.count, w.nodes + w.count
    return True


@inline
def _hash(keys: Words, at: int, words: int) -> int:
    hashed = 0
    for word in range(words):
        factor = 0x5851F42D4C957F2D + word * 0x2545F4914F6C
        low = product_bits(keys[at + word], factor, 0)
        hashed ^= low ^ product_bits(keys[at + word], factor, 64) ^ low >> 29
    return hashed


@inline
def _merge(w: Worker, words: int, length: int, is_drawing: bool) -> None:
    """A shard that is too large is read in portions, which only merges less."""
    layers, count, chunk, mask = w.layers, 0, w.chunk, w.table_size - 1
    pool, size = layers.pool, words + length
    most = len(w.keys) // words - layers.chunk_words // size
    while chunk != _NO_CHUNK and count < most:
        ahead = pool[chunk + _NEXT] - chunk  # another core may have written the next chunk
        for row in range(chunk + _HEADER, pool[chunk + _END], size):
            prefetch(pool, row + ahead)
            slot = _hash(pool, row, words) & mask
            while _holds_another(w, slot, row, words):
                slot = slot + 1 & mask
            # Without a branch, since the processor could not guess whether a state is new.
            is_new = w.table[slot] == 0
            count += is_new
            state = w.table[slot] = w.table[slot] + count * is_new
            for word in range(words):
                w.keys[(state - 1) * words + word] = pool[row + word]
            at = (state - 1) * length
            for limb in range(length):
                w.counts[at + limb] *= not is_new
            if is_drawing:
                w.counts[at] = union(layers.drawing, w.counts[at], pool[row + words])
            else:
                limbs.add(w.counts, at, pool, row + words, length)
        w.work += (pool[chunk + _END] - chunk) // size * (5 + 2 * size)
        chunk = pool[chunk + _NEXT]
    w.count, w.chunk = count, chunk


@inline
def _holds_another(w: Worker, slot: int, row: int, words: int) -> bool:
    state, difference = w.table[slot], 0
    for word in range(words):
        difference |= w.keys[max(state - 1, 0) * words + word] ^ w.layers.pool[row + word]
    return bool(difference & -state >> 63)


@routine
def _new_chunk(w: Worker, shard: int) -> int:
    layers = w.layers
    number, end = fetch_add(layers.shared, _CHUNKS, 1), layers.stage + 1 & 1
    if number >= layers.room:
        exchange(layers.shared, _STATUS, FULL)
        return _NO_CHUNK
    chunk = _FIRST_CHUNK + layers.chunk_words * (layers.chunks - 1 - number if end else number)
    layers.pool[chunk + _NEXT] = exchange(layers.newest, end * len(w.open) + shard, chunk)
    w.open[shard] = chunk
    for at in range(chunk, chunk + layers.chunk_words, 8):  # take its lines from any other core now
        layers.pool[at + (at == chunk) * _HEADER] = 0
    return int(chunk)


@inline
def _claim_shard(w: Worker) -> bool:
    layers = w.layers
    for _ in range(_LONGEST_WAIT):
        if fetch_add(layers.shared, _STATUS, 0) != RUNNING:
            break
        if fetch_add(layers.shared, _UNCLAIMED, 0) > 0:
            unclaimed = fetch_add(layers.shared, _UNCLAIMED, -1)
            if unclaimed > 0:
                _begin_shard(w, unclaimed - 1)
                return True
    return False


@inline
def _begin_shard(w: Worker, shard: int) -> None:
    layers, words = w.layers, 0
    _follow_stage(w)
    w.chunk = chunk = layers.newest[(layers.stage & 1) * len(w.open) + shard]
    while chunk != _NO_CHUNK:
        words, chunk = words + layers.pool[chunk + _END] - chunk, layers.pool[chunk + _NEXT]
    rows, w.table_size = words // (layers.words + layers.limbs), 4
    while w.table_size < min(4 * rows, len(w.table)):
        w.table_size *= 2
    w.has_shard, w.began_at, w.work = True, w.work, w.work + 100


@inline
def _follow_stage(w: Worker) -> None:
    if w.stage != w.layers.stage:
        w.stage = w.layers.stage
        for shard in range(w.layers.next_shards):
            w.open[shard] = _NO_CHUNK


@routine
def _finish_shard(w: Worker) -> None:
    shared = w.layers.shared
    fetch_add(shared, _ROWS, w.written)
    fetch_add(shared, _TOPS, w.tops)
    fetch_add(shared, _MERGED, w.merged)
    fetch_add(shared, _WORK, w.work - w.began_at)
    w.has_shard = w.written = w.tops = w.merged = w.chunk = 0
    if fetch_add(shared, _UNFINISHED, -1) == 1 and shared[_STATUS] == RUNNING:
        _open_next_layer(w.layers)


@inline
def _open_next_layer(layers: Layers) -> None:
    shared, half = layers.shared, len(layers.newest) // 2
    if shared[_MERGED]:
        layers.merged[layers.stage], layers.spent[layers.stage] = shared[_MERGED], shared[_WORK]
        layers.read[layers.stage] = layers.rows
    layers.stage, layers.rows, layers.shards = layers.stage + 1, shared[_ROWS], layers.next_shards
    layers.room, layers.drawing.kept = layers.chunks - shared[_CHUNKS], layers.drawing.size
    is_crowded = shared[_TOPS] >> limbs.LIMB_BITS - _TOP_SHIFT > 0
    shared[_CHUNKS] = shared[_ROWS] = shared[_TOPS] = shared[_MERGED] = shared[_WORK] = 0
    if layers.stage == len(layers.effort) or layers.rows == 0:
        exchange(shared, _STATUS, FINISHED)
    elif is_crowded or _shards_for(layers, layers.stage, layers.rows) > 4 * layers.shards:
        exchange(shared, _STATUS, ILL_FITTING)
    else:
        layers.next_shards = _shards_for(layers, layers.stage + 1, layers.rows)
        for shard in range(layers.next_shards):
            layers.newest[(layers.stage + 1 & 1) * half + shard] = _NO_CHUNK
        shared[_UNFINISHED] = layers.shards
        exchange(shared, _UNCLAIMED, layers.shards)


@inline
def _shards_for(layers: Layers, stage: int, rows: int) -> int:
    """So that each fits the cache, and is soon done."""
    effort, shards = layers.effort[min(stage, len(layers.effort) - 1)], 1
    wanted = max(rows * (layers.words + layers.limbs) // _SHARD_WORDS, rows * effort // _SHARD_WORK)
    while shards <= min(wanted, rows - 1) and 2 * shards < len(layers.newest):
        shards *= 2
    return shards


@kernel
def _load(w: Worker) -> None:
    layers = w.layers
    size = layers.words + layers.limbs
    layers.next_shards = _shards_for(layers, layers.stage + 1, len(w.flat) // size)
    layers.room = layers.chunks
    layers.shared[_UNFINISHED], w.began_at = 1, w.work
    _follow_stage(w)
    for row in range(0, len(w.flat), size):
        to = append(w, w.flat, row, layers.words)
        if to:
            copy_count(w, to, w.flat, row + layers.words, layers.limbs)
    w.work += 2 * len(w.flat)
    _finish_shard(w)


@kernel
def _unload(w: Worker) -> None:
    layers, count = w.layers, 0
    for shard in range(layers.shards):
        chunk = layers.newest[(layers.stage & 1) * len(w.open) + shard]
        while chunk != _NO_CHUNK:
            for at in range(chunk + _HEADER, layers.pool[chunk + _END]):
                w.flat[count], count = layers.pool[at], count + 1
            chunk = layers.pool[chunk + _NEXT]
    w.work += count
