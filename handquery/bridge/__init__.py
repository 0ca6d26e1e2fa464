"""Bridge: points, shapes, whole deals, and PBN.

>>> hands(13).where(bridge.hcp.between(15, 17), bridge.balanced).count()
30897212184
"""

from handquery.bridge.evaluation import balanced, controls, hcp, losers, quick_tricks, shape, stoppers
from handquery.bridge.pbn import diagram, from_pbn, to_pbn
from handquery.bridge.pbn_files import read_pbn, write_pbn
from handquery.bridge.seats import deals
from handquery.bridge.shapes import shaped

__all__ = ["balanced", "controls", "deals", "from_pbn", "hcp", "losers", "read_pbn", "shape", "to_pbn", "write_pbn"]
__all__ += ["diagram", "quick_tricks", "shaped", "stoppers"]
