assignment: week
seed: 7
