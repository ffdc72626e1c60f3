"""Where `dlx` and `python -m dlx` begin. All imports wait until Ctrl-C can be caught."""


def run() -> None:
    try:
        import gc
        import os

        # Imports make a great many objects and no garbage, so looking for some is wasted.
        gc.set_threshold(200_000, 3, 50)
        # Or importing numpy would start a thread for each core, which dlx has no use for.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from dlx._system import interrupts

        with interrupts.insisting():
            from dlx import cli

            cli.run()
    except KeyboardInterrupt:
        from dlx._system.interrupts import leave

        leave()


if __name__ == "__main__":
    run()
