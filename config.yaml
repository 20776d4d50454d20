# The course's settings. Each is optional, and the values here are the defaults.
# docs/configuration.md describes them all.

assignment: cake    # cake, nim, fusc, or the folder of your own
moves: 4000         # how many moves a game is judged on
# seed:             # a whole number that makes every case; by default a secret one for the course

packages: []        # that students may import besides numpy and pygame, such as [scipy]

limits:
  memory_mb: 512
  seconds: 2        # for one move, on top of the time that its counted steps should take

rubric:
  cake:
    a: 2
    b:
      correct: 4    # for optimal play
      efficient: 2  # for polynomial growth as well
      partial: 75%  # the most of `correct` that faulty code earns, unless its cause has a share
      one_edit: 75%   # for code that one small change puts right
      few_edits: 50%  # or several
      causes:       # the full list is in docs/marking.md
        greedy: 0%
        short-lookahead: 25%
        ends-swapped: 75%
    c: 1
    d: 1

# marks_file: tutor-marks.json  # the tutors' own marks and the secret seed; back it up
# cohort: 2027-s1               # marks given under another name do not count

# late:                       # only from times that the LMS gives; see docs/configuration.md
#   due: 2027-03-26 17:00     # as your LMS shows it; a date alone means the end of that day
#   per_day: 5%               # of the available marks, for each day or part of a day
#   maximum: 50%
#   grace: 15 minutes
#   extensions:               # by id or full name
#     s1024: 3 days
#   submitted:                # for a time that the LMS's files do not give readably
#     s1025: 2027-03-26 16:40
