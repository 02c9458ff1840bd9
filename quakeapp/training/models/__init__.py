from quakeapp.training.models.decisions import Comparison, Promotion, Verdict
from quakeapp.training.models.runs import Job, Run, Schedule, State

__all__ = ["Comparison", "Job", "Promotion", "Run", "Schedule", "State", "Verdict"]
