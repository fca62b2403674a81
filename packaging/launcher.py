"""The bundle's entry point."""

import multiprocessing

if __name__ == "__main__":
    multiprocessing.freeze_support()
    from wsd_desk.cli.app import main

    main()
