"""What a workflow does, against the `transitions` package: keywords, async work and resuming."""

import asyncio
from functools import partial
from time import perf_counter_ns

import transitions
from harness import Row
from transitions.extensions.asyncio import AsyncMachine

import libfsm

COUNT = 5000
STATES = ["Cart", "Charging", "Paid"]
TABLE = [("Cart", "pay", "Charging"), ("Charging", "charged", "Paid"), ("Paid", "again", "Cart")]
THEIR_OPTIONS = {
    "states": STATES,
    "transitions": [[event, source, target] for source, event, target in TABLE],
    "initial": "Cart",
    "auto_transitions": False,
}


def timed(work):
    """`work` does COUNT rounds, and returns their checksum."""
    start = perf_counter_ns()
    checksum = work()
    return (perf_counter_ns() - start) / COUNT / 1000, checksum


def pay(fire, totals):
    for _ in range(COUNT):
        fire("pay", card="gold", amount=3)
        fire("charged")
        fire("again")
    return sum(totals)


def our_keywords():
    totals, order = [], libfsm.Machine(states=STATES, transitions=TABLE)
    order.on_enter("Charging", lambda c: totals.append(len(c.data["card"]) + c.data["amount"]))
    return timed(lambda: pay(order.fire, totals))


def their_keywords():
    totals, order = [], transitions.Machine(**THEIR_OPTIONS)
    order.on_enter_Charging(lambda card, amount: totals.append(len(card) + amount))
    return timed(lambda: pay(order.trigger, totals))


def our_work():
    order = libfsm.Machine(states=STATES, transitions=TABLE)
    order.while_active("Charging", done="charged")(lambda: asyncio.sleep(0))

    async def shop():
        paid = 0
        for _ in range(COUNT):
            order.fire("pay")
            paid += await order.wait_for("Paid") == "Paid"
            order.fire("again")
        return paid

    return timed(lambda: asyncio.run(shop()))


def their_work():
    order = AsyncMachine(**THEIR_OPTIONS)

    async def charge():
        await asyncio.sleep(0)
        await order.trigger("charged")

    async def shop():
        paid = 0
        for _ in range(COUNT):
            await order.trigger("pay")
            paid += order.state == "Paid"
            await order.trigger("again")
        return paid

    order.on_enter_Charging(charge)
    return timed(lambda: asyncio.run(shop()))


def our_resuming():
    chart = libfsm.Machine(states=STATES, transitions=TABLE).chart()

    def resume():
        order = libfsm.Machine(chart)
        order.start_in("Charging")
        order.fire("charged")
        return order.current == "Paid"

    return timed(lambda: sum(resume() for _ in range(COUNT)))


class Order:
    pass


def their_resuming():
    machine = transitions.Machine(model=None, **THEIR_OPTIONS)

    def resume():
        order = Order()
        machine.add_model(order, initial="Charging")
        order.trigger("charged")
        machine.remove_model(order)
        return order.state == "Paid"

    return timed(lambda: sum(resume() for _ in range(COUNT)))


class Body(libfsm.State):
    damage = 0

    def on_hit(self, damage):
        self.damage += damage


def hit(is_by_hand):
    machine, parents = libfsm.Machine(), {"Alive": None, "Air": "Alive", "Fall": "Air"}
    parents |= {"Jump": "Air", "Ground": "Alive", "Dead": None}
    bodies = {name: machine.add_state(name, Body(), parent=each) for name, each in parents.items()}
    machine.start()

    def by_hand(_method, damage):
        for name, body in bodies.items():
            if machine.is_in(name):
                body.on_hit(damage)

    def work():
        call = by_hand if is_by_hand else machine.call_active
        for _ in range(COUNT):
            call("on_hit", 1)
        return sum(body.damage for body in bodies.values())

    return timed(work)


ROWS = [
    Row(f"workflow/{name}/python", "us/round", total, ours, "transitions", theirs, None, rounds=5)
    for name, total, ours, theirs in [
        ("keywords", 7 * COUNT, our_keywords, their_keywords),
        ("work", COUNT, our_work, their_work),
        ("resume", COUNT, our_resuming, their_resuming),
    ]
]
OURS, BY_HAND = partial(hit, is_by_hand=False), partial(hit, is_by_hand=True)
ROWS.append(Row("workflow/active/python", "us/round", 3 * COUNT, OURS, "is_in", BY_HAND, None))
