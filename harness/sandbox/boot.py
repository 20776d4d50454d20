"""The script that starts a clean interpreter: `boot.py MODULE SETTING IMPORT_PATH`."""

import importlib
import json
import sys


def main() -> None:
    module, fields, import_path = sys.argv[1], *map(json.loads, sys.argv[2:])
    library = list(sys.path)
    sys.path += import_path
    from pathlib import Path

    from harness.model.folder import load_module
    from harness.sandbox.setting import Setting

    setting = Setting(**fields)
    rules = load_module(Path(setting.folder), "public.rules").RULES
    sys.argv[:] = [setting.entry]
    importlib.import_module(module).run(rules, setting, library)


if __name__ == "__main__":
    main()
