"""What composition does to features, as laws that can be run, and the claims that turn out false.

>>> from featurealg import Vector
>>> law = LAWS["addition_unites"]
>>> law.formula, law(Vector([1, 0]), Vector([0, 2]))
('F(u + v) = F(u) ∪ F(v)', True)
"""

from featurealg.laws.catalog import LAWS
from featurealg.laws.checking import about, check
from featurealg.laws.own import law
from featurealg.laws.record import Law
from featurealg.laws.report import Report, Result
from featurealg.laws.tabulating import format_table, table

__all__ = ["LAWS", "Law", "Report", "Result", "about", "check", "format_table", "law", "table"]
