"""How common is each shape of bridge hand, and each number of points?"""

from math import comb

from handquery import bridge, hands

shapes = hands(13).group_by(bridge.shape).count()
points = hands(13).group_by(bridge.hcp).count()
print(shapes, points, sep="\n\n")
print("\nThe mean is", hands(13).mean(bridge.hcp), "points.")

# 4-4-3-2 can fall among the suits in 12 ways, and a hand without points comes from the 36 spot cards.
assert shapes["4432"] == 12 * comb(13, 4) ** 2 * comb(13, 3) * comb(13, 2)
assert points[0] == comb(36, 13)
assert shapes.total == points.total == comb(52, 13)
