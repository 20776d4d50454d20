"""The kinds of task. Each drives the code in the child, judges it in the parent, and retells it."""
