"""Why an event has its date and its place, in sentences.

They are worked out from what a timeline's JSON keeps: bounds, basis, anchors and links.
"""

from temporal.reports.reasons.explainer import Explainer, Explanation
from temporal.reports.reasons.wording import Name, Reason, Wording

__all__ = ["Explainer", "Explanation", "Name", "Reason", "Wording"]
