// Saving into a reused buffer, and restoring from it.
using System;
using LibFsm;

static class Snapshots
{
    public static void Report()
    {
        using var crowd = new Crowd(Sentry.Chart, 100_000);
        Sentry.Play(crowd.Size, 16, 0.25f, (_, distance, health) =>
        {
            Sentry.Write(crowd, distance, health);
            crowd.Update(0.25);
        });
        byte[] bytes = crowd.Save(), copy = crowd.Save();
        Measure(
            "crowd", 100, crowd.Hash,
            save: () => crowd.Save(bytes),
            restore: () => crowd.Restore(bytes),
            new Timing("memcpy"),
            timing => Round(timing, 100, () => bytes.AsSpan().CopyTo(copy), () => true),
            timesItsCost: 4);

        using FSMSystem machine = Fire.Machine();
        bytes = machine.Save();
        Measure(
            "machine", 50_000, machine.Hash,
            save: () => machine.Save(bytes),
            restore: () => machine.Restore(bytes),
            new Timing("fire/hooks"),
            timing => Fire.Round(timing, Fire.Libfsm()),
            timesItsCost: 20);
    }

    static void Measure(
        string name, int calls, Func<ulong> hash, Action save, Action restore, Timing baseline,
        Action<Timing> runBaseline, double timesItsCost)
    {
        Timing saving = new($"snapshot/save/{name}"), restoring = new($"snapshot/restore/{name}");
        ulong before = hash();
        for (int round = 0; round < 21; round++)
        {
            Round(saving, calls, save, () => hash() == before);
            Round(restoring, calls, restore, () => hash() == before);
            runBaseline(baseline);
        }
        foreach (Timing timing in new[] { saving, restoring })
        {
            timing.Print();
            timing.Compare(baseline, target: 1 / timesItsCost);
        }
    }

    static void Round(Timing timing, int calls, Action call, Func<bool> isRight)
    {
        timing.Add(() =>
        {
            for (int i = 0; i < calls; i++) call();
            return 1;
        });
        timing.EndRound(calls, checksum: isRight() ? 1 : 0);
    }
}
