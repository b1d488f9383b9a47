// The sentry chart written by hand.
using System.Collections.Generic;
using System.Linq;

static class SentryBaselines
{
    enum State : byte { Idle, Patrol, Chase, Attack, Flee, Dead }

    /// <summary>The classes' events are named after their targets.</summary>
    enum Key { None, Idle, Patrol, Chase, Attack, Flee, Dead }

    sealed class Body
    {
        public readonly Dictionary<State, Behaviour> States = new();
        public Behaviour Current;
        public float Distance, Health, Seconds;
    }

    abstract class Behaviour
    {
        public readonly Dictionary<Key, State> Targets = new()
        {
            [Key.Idle] = State.Idle,
            [Key.Patrol] = State.Patrol,
            [Key.Chase] = State.Chase,
            [Key.Attack] = State.Attack,
            [Key.Flee] = State.Flee,
            [Key.Dead] = State.Dead,
        };

        public abstract Key Reason(Body body);
    }

    sealed class Waiting : Behaviour
    {
        public float Seconds;
        public Key Then;

        public override Key Reason(Body body) => body.Health <= 0 ? Key.Dead
            : body.Distance < 10 ? Key.Chase
            : body.Seconds >= Seconds ? Then : Key.None;
    }

    sealed class Fighting : Behaviour
    {
        public bool IsClose;

        public override Key Reason(Body body) => body.Health <= 0 ? Key.Dead
            : body.Health < 20 ? Key.Flee
            : body.Distance > 15 ? Key.Patrol
            : IsClose ? (body.Distance > 3 ? Key.Chase : Key.None)
            : body.Distance < 2 ? Key.Attack : Key.None;
    }

    sealed class Fleeing : Behaviour
    {
        public override Key Reason(Body body) =>
            body.Health <= 0 ? Key.Dead : body.Distance > 25 ? Key.Idle : Key.None;
    }

    sealed class Dead : Behaviour
    {
        public override Key Reason(Body body) => body.Health > 0 ? Key.Idle : Key.None;
    }

    public static Sentries ClassPerState(int agents)
    {
        Body[] bodies = Enumerable.Range(0, agents).Select(_ => new Body()).ToArray();
        foreach (Body body in bodies)
        {
            body.States[State.Idle] = body.Current = new Waiting { Seconds = 2, Then = Key.Patrol };
            body.States[State.Patrol] = new Waiting { Seconds = 5, Then = Key.Idle };
            body.States[State.Chase] = new Fighting();
            body.States[State.Attack] = new Fighting { IsClose = true };
            body.States[State.Flee] = new Fleeing();
            body.States[State.Dead] = new Dead();
        }
        void Write(float[] distance, float[] health)
        {
            for (int i = 0; i < agents; i++)
            {
                (bodies[i].Distance, bodies[i].Health) = (distance[i], health[i]);
            }
        }
        int Update()
        {
            int entered = 0;
            foreach (Body body in bodies)
            {
                body.Seconds += Sentry.Dt;
                Key key = body.Current.Reason(body);
                if (key == Key.None) continue;
                (body.Current, body.Seconds) = (body.States[body.Current.Targets[key]], 0);
                entered++;
            }
            return entered;
        }
        return new Sentries { Write = Write, Update = Update };
    }

    public static Sentries Switch(int agents)
    {
        var (states, seconds) = (new State[agents], new float[agents]);
        float[] distances = null, healths = null;
        return new Sentries
        {
            Write = (distance, health) => (distances, healths) = (distance, health),
            Update = () => Update(states, seconds, distances, healths),
        };
    }

    static int Update(State[] states, float[] seconds, float[] distances, float[] healths)
    {
        int entered = 0;
        for (int i = 0; i < states.Length; i++)
        {
            float time = seconds[i] += Sentry.Dt, distance = distances[i], health = healths[i];
            State next = health <= 0 ? State.Dead : states[i] switch
            {
                State.Idle or State.Patrol when distance < 10 => State.Chase,
                State.Idle when time >= 2 => State.Patrol,
                State.Patrol when time >= 5 => State.Idle,
                State.Chase or State.Attack when health < 20 => State.Flee,
                State.Chase or State.Attack when distance > 15 => State.Patrol,
                State.Chase when distance < 2 => State.Attack,
                State.Attack when distance > 3 => State.Chase,
                State.Flee when distance > 25 => State.Idle,
                State.Dead => State.Idle,
                var same => same,
            };
            if (next == states[i]) continue;
            states[i] = next;
            seconds[i] = 0;
            entered++;
        }
        return entered;
    }
}
