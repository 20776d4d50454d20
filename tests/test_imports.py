"""No files of the source import each other, not even inside a function or for type hints."""

from graphlib import TopologicalSorter

import grimp


def test_imports_form_no_cycle():
    graph = grimp.build_graph("harness", "reference", cache_dir=None)
    modules = graph.modules - {"harness"}  # it only offers other modules' names to authors
    imports = {name: graph.find_modules_directly_imported_by(name) & modules for name in modules}
    assert len([*TopologicalSorter(imports).static_order()]) == len(modules) > 200
