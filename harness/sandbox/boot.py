"""The script that starts a clean interpreter: `boot.py MODULE SETTING_FILE IMPORT_PATH`."""

import importlib
import json
import os
import sys


def main() -> None:
    module, setting_file, import_path = sys.argv[1:]
    library = list(sys.path)
    sys.path += json.loads(import_path)
    from pathlib import Path

    from harness.model.portable import rebuild
    from harness.sandbox.setting import Setting

    setting = Setting(**json.loads(Path(setting_file).read_bytes()))
    os.environ["TMPDIR"] = setting.temporary
    runner = importlib.import_module(module)
    sys.dont_write_bytecode = True  # from here on, what is imported is not ours
    tasks = {part: rebuild(task, Path(setting.folder)) for part, task in setting.tasks.items()}
    runner.run(tasks, setting, library)


if __name__ == "__main__":
    main()
