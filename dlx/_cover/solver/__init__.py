"""From a question about a cover to its answer: tasks take turns until one of them has it."""
