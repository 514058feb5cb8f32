# SWIG makes this module from the C headers, and checks each argument as it is passed.
from typing import Any

def __getattr__(name: str) -> Any: ...
