rubric:
  cake:
    d: 2
