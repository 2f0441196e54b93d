"""What each catalogued formula must return, and the cases on which it is tried."""

from . import arithmetic, binary, binary_law, isogenies, theta, theta_products, weierstrass

SPECIFICATIONS = {
    name: specification
    for module in (arithmetic, binary, binary_law, isogenies, theta, theta_products, weierstrass)
    for name, specification in module.SPECIFICATIONS.items()
}
