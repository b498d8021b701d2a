"""Making a finished result speak of tensors."""

from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from .messages import MESSAGES, Message

Data = TypeVar("Data")


def speaking_of_tensors(data: Data) -> Data:
    """Return the data with each message in it replaced by its form in `tensors.txt`, if any."""
    reworded: Data = _reworded(data)
    return reworded


def _reworded(data: Any) -> Any:
    if isinstance(data, Message):
        key = f"torch.{data.id}" if f"torch.{data.id}" in MESSAGES else data.id
        return Message(key, {name: _reworded(each) for name, each in data.values.items()})
    if type(data) in (tuple, list):
        return type(data)(map(_reworded, data))
    if is_dataclass(data) and not isinstance(data, type):
        return replace(data, **{e.name: _reworded(getattr(data, e.name)) for e in fields(data)})
    return data
