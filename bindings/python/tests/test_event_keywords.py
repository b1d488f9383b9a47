"""Keywords of any type, given to `fire`, `post` and `send`."""

import gc
import weakref
from decimal import Decimal

import numpy as np
import pytest

import libfsm


class Card:
    pass


def deliver_by(way, machine, **keywords):
    getattr(machine, way)("go", *([0] if way == "send" else []), **keywords)
    machine.update(1)


ways = pytest.mark.parametrize("way", ["fire", "post", "send"])


@ways
@pytest.mark.parametrize(
    "value", ["text", None, Card(), [1], Decimal("9.99"), 2**70, 10**400, 1j, np.zeros(1)], ids=type
)
def test_an_object_arrives_as_itself(toggle, way, value):
    heard = []
    toggle.on_enter("B", lambda change: heard.append(change.data))
    deliver_by(way, toggle, thing=value, count=2)
    assert list(heard[0]) == ["thing", "count"]
    assert heard[0]["thing"] is value
    assert heard[0].object is None


@ways
def test_plain_numbers_keep_their_types(toggle, way):
    heard = []
    toggle.on_enter("B", lambda change: heard.append(repr(change.data)))
    deliver_by(way, toggle, count=2, weight=2.0, is_gift=True)
    assert heard == ["EventData(count=2, weight=2.0, is_gift=True)"]


def test_the_chart_reads_the_numbers_among_objects(toggle):
    toggle.add_variable("total")
    toggle.add_transition(on="pay", action="total = _event.data.price * _event.data.count")
    toggle.fire("pay", price=Decimal("1.5"), count=2, card=Card())
    assert toggle["total"] == 3


def test_an_object_is_kept_only_while_its_event_is_pending(toggle):
    card = Card()
    watch = weakref.ref(card)
    toggle.send("go", 1, card=card)
    del card
    gc.collect()
    assert watch() is not None
    with pytest.raises(libfsm.Error, match="object"):
        toggle.save()
    toggle.update(1)
    assert watch() is None
