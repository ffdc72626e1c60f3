"""What can be known of a problem without searching it: forced moves, sums, presolve, symmetry."""
