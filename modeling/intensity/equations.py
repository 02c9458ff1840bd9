"""Published intensity prediction equations. Distances are in kilometres."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def allen_2012(mag: ArrayLike, hypocentral_km: ArrayLike) -> NDArray[np.float64]:
    """MMI by Allen, Wald and Worden (2012) for active shallow crust, not clipped to the scale."""
    mag, km = np.asarray(mag), np.asarray(hypocentral_km)
    saturation = -0.209 + 2.042 * np.exp(mag - 5)
    far_field = 0.078 * np.log(np.maximum(km, 50) / 50)
    return 2.085 + 1.428 * mag - 1.402 * np.log(np.hypot(km, saturation)) + far_field


def atkinson_wald_2007(mag: ArrayLike, rupture_km: ArrayLike) -> NDArray[np.float64]:
    """CDI by Atkinson and Wald (2007) for California, not clipped to the scale."""
    mag, km = np.asarray(mag), np.hypot(rupture_km, 14)
    source = 12.27 + 2.270 * (mag - 6) + 0.1304 * (mag - 6) ** 2
    far_field = 1.95 * np.log10(np.maximum(km, 30) / 30)
    return source - (1.30 + 0.577 * mag) * np.log10(km) - 0.0007070 * km + far_field
