from dlx.cli._main import run

if __name__ == "__main__":
    run()
