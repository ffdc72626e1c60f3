"""What dlx needs of the machine: interrupts, deadlines, cores, memory and atomic writing."""
