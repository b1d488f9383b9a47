"""An order that waits for a bank and a courier, and outlives its process in a database column."""

import asyncio
import sqlite3

from libfsm import Change, Machine, State


async def bank(card: str) -> str:
    """A real one takes the order's number too, and charges only once for it."""
    await asyncio.sleep(3600 if card == "foreign" else 0)
    if card == "stolen":
        raise PermissionError("the card is blocked")
    return "receipt 17"


class Shipping(State):
    async def while_active(self) -> None:
        await asyncio.sleep(0.01)
        self.machine.fire("arrive")


def apologise(change: Change) -> None:
    print("Sorry,", change.data.object)


def make_order(database: sqlite3.Connection) -> Machine:
    order = Machine(states=["Cart", "Charging", "Paid"])
    order.add_state("Shipping", Shipping())
    order.add_state("Delivered", kind="final")
    order.add_transition("Paid", "ship", "Shipping")
    order.add_transition("Shipping", "arrive", "Delivered")

    def note_card(change: Change) -> None:
        database.execute("UPDATE orders SET card = ?", [change.data["card"]])

    order.add_transition("Cart", "pay", "Charging", action=note_card)
    order.add_transition("Charging", "charged", "Paid")
    order.add_transition("Charging", "declined", "Cart", action=apologise)
    order.add_transition("Charging", to="Cart", after=0.05)  # The bank does not answer.

    @order.while_active("Charging", done="charged", error="declined")
    async def charge() -> str:  # It also runs for an order that is resumed in Charging.
        (card,) = database.execute("SELECT card FROM orders").fetchone()
        return await bank(card)

    order.on_enter("Paid", lambda change: print("Mailing", change.data.object))
    order.on_change(lambda change: database.execute("UPDATE orders SET state = ?", [change.to]))
    return order


async def check_out(database: sqlite3.Connection) -> None:
    with make_order(database) as order:
        clock = asyncio.create_task(order.run())
        for card in "stolen", "foreign", "gold":
            order.fire("pay", card=card)
            print(card, "leads to", await order.wait_for("Cart", "Paid"))
    await clock


async def deliver(database: sqlite3.Connection) -> None:
    (state,) = database.execute("SELECT state FROM orders").fetchone()
    order = make_order(database)
    order.start_in(state)
    print("Resumed in", order.current)
    order.fire("ship")
    print(await order.run())


database = sqlite3.connect(":memory:")
database.executescript("CREATE TABLE orders (state, card); INSERT INTO orders VALUES ('Cart', '')")
asyncio.run(check_out(database))
asyncio.run(deliver(database))
database.close()
