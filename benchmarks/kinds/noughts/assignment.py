from harness import Assignment, CodePart, Game, Setup
from .public.rules import RULES

GAME = Game("player.py", RULES, [Setup("." * 9), Setup("." * 9, student_starts=True)])
ASSIGNMENT = Assignment("noughts", "Tic-tac-toe", [CodePart("a", "Play", GAME, correct=10)])
