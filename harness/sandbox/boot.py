"""The script that starts a clean interpreter: `boot.py MODULE SETTING_FILE IMPORT_PATH`."""

import gc
import importlib
import json
import os
import sys


def main() -> None:
    gc.disable()  # nearly all that is imported lasts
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
    gc.freeze()
    gc.enable()
    runner.run(tasks, setting, library)
    os._exit(0)  # the parent is waiting, and there is nothing to tidy


if __name__ == "__main__":
    main()
