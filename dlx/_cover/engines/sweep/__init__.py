"""A forward sweep: go through the items in order, and keep only the states that are waiting.

Equal states are merged, and their counts added. So where the frontier is thin, it reaches counts
that nothing could list. `frontier` and `live` are two engines, with two notions of a state.
"""
