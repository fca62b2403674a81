"""The command line: a thin face over `wsd_desk.desk`. Commands import what they need when they run."""
