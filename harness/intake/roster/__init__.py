"""Who handed in what: class folders, LMS downloads and single submissions."""

from harness.intake.roster.find import find_hand_ins
from harness.intake.roster.hand_in import HandIn

__all__ = ["HandIn", "find_hand_ins"]
