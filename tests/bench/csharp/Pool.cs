// Returning an FSMBehaviour to a pool and taking it out again, on the tests' stand-ins for Unity.
using System;
using LibFsm;
using LibFsm.Unity;

static class Pool
{
    sealed class Body : Enemy
    {
        public override void Update(float dt) => throw new NotSupportedException();
    }

    sealed class Pooled : FSMBehaviour
    {
        readonly Body _body = new();

        public Pooled(WhenDisabled whenDisabled)
        {
            WhenDisabled = whenDisabled;
            OnEnable();
            Advance(Sentry.Dt);
        }

        /// <summary>One life, up to its first update. Returns what that scored.</summary>
        public int Recycle()
        {
            OnDisable();
            _body.Score = 0;
            OnEnable();
            Advance(Sentry.Dt);
            return _body.Score;
        }

        protected override void Build(FSMSystem machine) => LambdaEnemy.Build(machine, _body);
    }

    public static void Report()
    {
        Measure(new Timing("enemies/pool/kept"), () => new Pooled(WhenDisabled.Restart), 1000);
        Measure(new Timing("enemies/pool/rebuilt"), () => new Pooled(WhenDisabled.Rebuild), 0);
    }

    static void Measure(Timing timing, Func<Pooled> make, double mostNanoseconds)
    {
        Pooled[] wave = Array.ConvertAll(new Pooled[200], _ => make());
        for (int round = 0; round < 201; round++)
        {
            timing.Add(() =>
            {
                int score = 0;
                foreach (Pooled enemy in wave) score += enemy.Recycle();
                return score;
            });
            timing.EndRound(wave.Length, 101 * wave.Length);
        }
        timing.PrintEach(mostNanoseconds);
    }
}

/// <summary>The stand-ins send messages by reflection, so this workload sends its own.</summary>
static class UnityModel
{
    public static void Send(object target, string message) { }
}
