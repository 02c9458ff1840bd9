from quakeapp.assessment.models.assessments import Assessment, Basis, Features
from quakeapp.assessment.models.detections import Detection
from quakeapp.assessment.models.pending import PendingBatch, PendingQuake

__all__ = ["Assessment", "Basis", "Detection", "Features", "PendingBatch", "PendingQuake"]
