moves: 1000
late:
  due: 2026-10-23 17:00
  per_day: 10%
