"""The compiled search. Importing these modules imports numba."""
