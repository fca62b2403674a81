"""Each command names its module in this package, and the function or group in it."""

TOPICS = {
    "Find senses": {
        "open": "projects:open_window",
        "suggest": "suggest:suggest",
        "annotate": "annotate:annotate",
    },
    "Bring in and publish": {
        "import": "importing:import_",
        "fetch": "importing:fetch",
        "export": "export:export",
        "formats": "export:formats",
        "rebuild": "export:rebuild",
    },
    "Curate": {
        "mention": "mentions:app",
        "scope": "scope:scope",
        "term": "scope:terms",
        "sense": "concepts:senses",
        "concept": "concepts:concepts",
        "guideline": "guidelines:guideline",
        "plan": "plans:plans",
        "audit": "methods:audit",
        "undo": "mentions:undo",
        "redo": "mentions:redo",
    },
    "Work in a team": {
        "split": "parts:split",
        "merge": "parts:merge",
        "update": "parts:update",
        "team": "team:app",
        "agreement": "reviewing:agreement",
        "dispute": "reviewing:disputes",
        "blind-report": "reviewing:blind_report",
    },
    "Compare methods": {
        "evaluate": "evaluate:evaluate",
        "runs": "evaluate:runs",
        "methods": "methods:methods",
        "columns": "methods:columns",
        "explain": "methods:explain",
        "predictions": "predictions:app",
        "llm": "llm:app",
        "paper": "evaluate:papers",
    },
    "Manage": {
        "project": "projects:app",
        "check": "projects:check",
        "vocabulary": "vocabulary:app",
        "background": "background:app",
    },
}
COMMANDS = {name: home for commands in TOPICS.values() for name, home in commands.items()}
