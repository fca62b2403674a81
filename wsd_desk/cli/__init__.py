"""The command line is a thin face over `wsd_desk.desk`.

Commands reach it as `api.module.name`, which loads a module on first use, so that `--help` loads none.
"""
