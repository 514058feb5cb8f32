"""The model's parameters."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hsbm import _native
from hsbm._call import Handle, Reals, call, reals, whole


class Order(NamedTuple):
    """The rates of one size of hyperedge, as hsbm/params.h defines them."""

    a: float
    b: float
    degree: float
    fidelity: float
    purity: float
    weight: float


class Params(Handle):
    """Parameters for k blocks.

    `orders` maps a hyperedge size to the paper's (a, b). `by_degree` maps one to its (mean degree,
    fidelity, purity). `shares` are the blocks' relative sizes, which are equal by default.
    """

    _noun = "params"

    def __init__(
        self,
        k: int,
        orders: Mapping[int, tuple[float, float]] | None = None,
        *,
        by_degree: Mapping[int, tuple[float, float, float]] | None = None,
        shares: ArrayLike | None = None,
    ) -> None:
        self._own(call(_native.hsbm_params_new, whole("k", k)))
        if shares is not None:
            call(_native.hsbm_params_set_shares, self, reals("shares", shares, (k,)))
        for setter, given, length in (
            (_native.hsbm_params_set_order, orders, 2),
            (_native.hsbm_params_set_order_by_degree, by_degree, 3),
        ):
            for order, rates in (given or {}).items():
                values = reals(f"the rates of order {order}", rates, (length,)).tolist()
                call(setter, self, whole("an order", order), *values)

    @property
    def k(self) -> int:
        return int(_native.hsbm_params_k(self))

    @property
    def orders(self) -> dict[int, Order]:
        """The rates of each hyperedge size."""
        getters = [getattr(_native, f"hsbm_params_{field}") for field in Order._fields]
        count = _native.hsbm_params_order_count(self)
        sizes = [_native.hsbm_params_order_at(self, index) for index in range(count)]
        return {size: Order(*(get(self, size) for get in getters)) for size in sizes}

    @property
    def shares(self) -> Reals:
        """Each block's share of the vertices."""
        return np.array([_native.hsbm_params_share(self, block) for block in range(self.k)])

    def __repr__(self) -> str:
        return f"<Params: {self.k:,} blocks, orders {list(self.orders)}>"
