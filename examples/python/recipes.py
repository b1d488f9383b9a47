"""Things that games ask of a state machine. docs/recipes.md explains them."""

from libfsm import Crowd, Machine, State


def play(machine: Machine, event: str, presses: str, dt: float = 0.1) -> None:
    """Plays a frame for each character, firing `event` first where there is an `x`.

    Prints the first letter of the state that each frame is spent in.
    """
    states = ""
    machine.start()
    for press in presses:
        if press == "x":
            machine.fire(event)
        states += str(machine.current)[0]
        machine.update(dt)
    print(f"  {event:7}{presses}\n  state  {states}")


def cooldown() -> None:
    print("Cooldown: one dash a second")
    hero = Machine()
    hero.add_variable("ready_at")
    hero.add_state("Run")
    hero.add_state("Dash", enter_action="ready_at = _clock + 1")
    hero.add_transition("Run", "dash", "Dash", when="_clock >= ready_at")
    hero.add_transition("Dash", to="Run", after=0.2)
    play(hero, "dash", "x...x....xx...")


def input_buffer() -> None:
    print("Input buffer: a press just before landing counts, an early one does not")
    hero = Machine(states=["Ground", "Air"])
    hero.add_transition("Ground", "jump", "Air")
    hero.add_transition("Air", to="Ground", after=0.5)

    hero.add_variable("jump_until", -1)
    hero.add_transition("Air", "jump", action="jump_until = _clock + 0.15")
    hero.add_transition(
        "Ground", to="Air", when="_clock <= jump_until", action="jump_until = -1", always=True
    )
    play(hero, "jump", "x.x....x...x.......")


def coyote_time() -> None:
    print("Coyote time: a jump just after the ledge works, a late or a second one does not")
    hero = Machine(states=["Run", "Jump", "Fall"])
    hero.add_variable("grounded", True)
    hero.add_transition("Run", "jump", "Jump")
    hero.add_transition("Jump", to="Fall", after=0.2)

    hero.add_state("Coyote").add_transition("jump", "Jump")
    hero.add_transition("Run", to="Coyote", when="!grounded")
    hero.add_transition("Coyote", to="Fall", after=0.15)
    for presses in "..x.x.", "...x..":
        hero.stop()
        hero["grounded"] = False
        play(hero, "jump", presses)


def combo() -> None:
    print("Combo: a press during a swing waits for it to end")
    hero = Machine()
    hero.add_state("Idle").add_transition("attack", "Jab")
    hero.add_state("Jab", exit_when="_time >= 0.3").add_transition("attack", "Hook")
    hero.add_state("Hook", exit_when="_time >= 0.3").add_transition("attack", "Kick")
    hero.add_state("Kick")
    hero.add_transition(["Jab", "Hook", "Kick"], to="Idle", after=0.5)
    play(hero, "attack", "xx.....x.......x......")


def frame_windows() -> None:
    print("Frame windows: only the last two frames of the recovery can be cancelled")
    hero = Machine()
    hero.add_constant("FRAME", 1 / 60)
    hero.add_state("Idle").add_transition("punch", "Startup")
    hero.add_state("Startup")
    hero.add_state("Active", tags="hitbox")
    hero.add_state("Recovery")
    hero.add_transition("Startup", to="Active", after="3 * FRAME", always=True)
    hero.add_transition("Active", to="Recovery", after="2 * FRAME", always=True)
    hero.add_transition("Recovery", to="Idle", after="5 * FRAME", always=True)
    hero.add_transition("Recovery", "punch", "Startup", when="_time >= 3 * FRAME")
    play(hero, "punch", "x......xx...........", 1 / 60)


class Body:
    speed = 0.0


class Air(State):
    def tick(self, body: Body, dt: float) -> None:
        body.speed += 10 * dt


class Glide(State):
    def tick(self, body: Body, dt: float) -> None:
        body.speed = min(body.speed, 2)


def physics_tick() -> None:
    print("Physics tick: gravity from the parent, drag from the child")
    hero = Machine()
    hero.add_state("Air", Air())
    hero.add_state("Fall", parent="Air").add_transition("open", "Glide")
    hero.add_state("Glide", Glide(), parent="Air")
    hero.start()
    body = Body()

    def fall(ticks: int) -> None:
        for _ in range(ticks):
            hero.call_active("tick", body, 0.02)
        print(f"  {hero.current} at {body.speed:g} m/s")

    fall(5)
    hero.fire("open")
    fall(50)


def damage() -> None:
    print("Damage: each hit has its own amount")
    unit = Machine(states=["Alive", "Dead"])
    unit.add_constant("ARMOUR", 5)
    unit.add_variable("health", 100)
    unit.add_transition("Alive", "hit", action="health -= Math.max(_event.data.amount - ARMOUR, 0)")
    unit.add_transition("Alive", to="Dead", when="health <= 0", always=True)

    unit.fire("hit", amount=30)

    units = Crowd(unit.chart(), size=3)
    victims = [units.agent_at(0), units.agent_at(2), units.agent_at(2)]
    units.fire("hit", agents=victims, amount=[15, 60, 60])
    print(f"  the machine has {unit['health']:g}")
    for agent in victims[:2]:
        print(f"  {units.current(agent)} with {units['health'][units.index_of(agent)]:g}")


def world_values() -> None:
    print("World values: fog halves the sight of all")
    unit = Machine(states=["Watch", "Alert"])
    unit.add_shared("visibility", 1)
    unit.add_constant("SIGHT", {"grunt": 10, "archer": 30})
    unit.add_variable("kind", "grunt")
    unit.add_variable("distance", 8)
    unit.add_transition("Watch", to="Alert", when="distance < SIGHT[kind] * visibility")

    units = Crowd(unit.chart(), size=2)
    units["kind"] = ["grunt", "archer"]
    units["visibility"] = 0.5
    units.update(0.1)
    print(" ", *(units.current(agent) for agent in units.agents))


def make_mine() -> Machine:
    mine = Machine(states=["Arming", "Armed"])
    mine.add_variable("charge", 100)
    mine.add_transition("Arming", to="Armed", after=1)
    return mine


def pooling() -> None:
    print("Pooling: a second life begins like the first")
    mine = make_mine()
    mine.update(1)
    mine["charge"] = 0
    mine.stop()  # Into the pool.
    mine.start()  # Out again.
    print(f"  {mine.current} with {mine['charge']:g}")

    mines = Crowd(mine.chart(), size=100)
    spent = mines.agent_at(7)
    mines.despawn(spent)
    fresh = mines.spawn()
    mines["charge"][mines.index_of(fresh)] = 50
    print(f"  index {mines.index_of(fresh)} is reused, and the old id is", end=" ")
    print("alive" if spent in mines else "stale")


def level_of_detail() -> None:
    print("Level of detail: far agents keep time with a tenth of the updates")
    units = Crowd(make_mine().chart(), size=1000)
    close, distant = units.agents[:100], units.agents[100:]
    dt = 1 / 60
    for frame in range(60):
        units.update(dt, close)
        if frame % 10 == 9:
            units.update(10 * dt, distant)
    print(f"  {units.count_in('Armed')} are armed after a second")


def episodes() -> None:
    print("Episodes: each world begins again when it ends")
    game = Machine()
    game.add_variable("steps")
    game.add_state("Play", update_action="steps++")
    game.add_state("Over", kind="final")
    game.add_transition("Play", to="Over", when="steps >= 4")

    worlds = Crowd(game.chart(), size=64, seed=7)
    finished = 0
    for _ in range(10):
        worlds.update(1)
        finished += worlds.count_in("Over")  # Read the rewards here.
        worlds.start()
    print(f"  {finished} ended, and the first is at step {worlds['steps'][0]:g}")


cooldown()
input_buffer()
coyote_time()
combo()
frame_windows()
physics_tick()
damage()
world_values()
pooling()
level_of_detail()
episodes()
