// Events that carry the user's structs and objects, by C#'s own routes and through the library.
using System;
using System.Collections.Generic;
using LibFsm;
using NUnit.Framework;
using static Support;

public class TypedDataTests
{
    struct Damage
    {
        public float Amount;
        public int Kind;
    }

    struct Heal
    {
        public double AsLargeAsDamage { get; set; }
    }

    struct Blow
    {
        public string Source;
    }

    static readonly Damage s_damage = new() { Amount = 2.5f, Kind = 3 };

    /// <summary>What B's listener reads, for each way in which the data can come to it.</summary>
    static void ArrivesEveryWay<T>(T data, Func<Change, object> read, object expected)
    {
        using FSMSystem machine = Toggle();
        machine.From("A").On("try").When(change => read(change).Equals(expected)).To("B");
        machine.From("A").On("relay").Do(() => machine.Fire("go", data)).Stay();
        var seen = new List<object>();
        bool asks = false;
        machine.OnExit("A", _ => Assert.That(!asks || machine.IsIn("A")));
        machine.OnEnter("B", change => seen.Add(read(change)));
        foreach (Action send in new Action[]
        {
            () => machine.Fire("go", data),
            () => machine.Fire("go", data),
            () => { asks = true; machine.Fire("go", data); },
            () => machine.Fire("try", data),
            () => machine.Fire("relay", 9),
            () => machine.Post("go", data),
            () => machine.Send("go", 1, data: data),
        })
        {
            send();
            machine.Update(1);
            machine.Fire("go");
        }
        Assert.That(seen, Has.Count.EqualTo(7).And.All.EqualTo(expected));
        Assert.That(machine.CanFire("try", data));
    }

    [Test]
    public void APlainStruct() => ArrivesEveryWay(
        s_damage,
        change => (change.Data<Damage>(), change.TryGetData(out Heal _), change.Object),
        (s_damage, false, (object)null));

    [Test]
    public void AStructWithAReference() => ArrivesEveryWay(
        new Blow { Source = "axe" },
        change => (change.Data<Blow>().Source, change.TryGetData(out Damage _), change.Object),
        ("axe", false, (object)null));

    [Test]
    public void AnObject() => ArrivesEveryWay(
        "axe",
        change => (change.Data<string>(), change.Data<IComparable>(), change.Object),
        ("axe", (IComparable)"axe", (object)"axe"));

    [Test]
    public void ANumber() => ArrivesEveryWay(
        5, change => (change.Data<int>(), change.Data<float>(), change.Value), (5, 5f, 5.0));

    [Test]
    public void ALongThatADoubleWouldRound() => ArrivesEveryWay(
        76561198012345679L, change => change.Data<long>(), 76561198012345679L);

    [Test]
    public void TheChartReadsANumberOfAnyType()
    {
        using FSMSystem machine = WithStates("A");
        machine.AddVariable("sum");
        machine.From("A").On("add").Do("sum += _event.data").Stay();
        machine.Fire("add", 1);
        machine.Fire("add", 2f);
        machine.Fire("add", (byte)4);
        machine.Fire("add", 8L);
        Equal(machine.Get("sum"), 15);
    }

    [Test]
    public void TheWrongTypeIsNamed()
    {
        using FSMSystem machine = Toggle();
        machine.OnEnter("B", change => change.Data<Heal>());
        Equal(
            Fails(ErrorCode.InvalidArgument, () => machine.Fire("go", s_damage)),
            "the event \"go\" carries no Heal");
    }

    [Test]
    public void AKeptStructIsSaved([Values("posted", "delayed", "waiting")] string how)
    {
        var seen = new List<Damage>();
        FSMSystem Make()
        {
            var made = new FSMSystem(seed: 1);
            made.AddState("A", new StateOptions { ExitWhen = "_time >= 1 || !slow" });
            made.AddState("B", onEnter: change => seen.Add(change.Data<Damage>()));
            made.AddVariable("slow", how == "waiting");
            made.AddTransition("A", "go", "B");
            return made;
        }
        using FSMSystem first = Make(), second = Make();
        if (how == "posted") first.Post("go", s_damage);
        else if (how == "delayed") first.Send("go", 1, data: s_damage);
        else Equal(first.Fire("go", s_damage), Outcome.Waiting);
        second.Restore(first.Save());
        Equal(second.Hash(), first.Hash());
        second.Update(1);
        Assert.That(seen, Is.EqualTo(new[] { s_damage }));
    }

    [Test]
    public void AHookKeepsItsDataWhileItFiresAtAnotherMachine()
    {
        using FSMSystem outer = Toggle(), inner = Toggle();
        float sum = 0;
        inner.OnChange += change => sum += change.TryGetData(out Damage own) ? own.Amount : 0;
        outer.OnEnter("B", change =>
        {
            inner.Fire("go", new Damage { Amount = 100 });
            sum += change.Data<Damage>().Amount;
        });
        for (int i = 0; i < 6; i++) outer.Fire("go", s_damage);
        Equal(sum, 307.5f);
    }

    [Test]
    public void NoneMakesGarbage([Values("go", "try")] string name)
    {
        using FSMSystem machine = Toggle();
        machine.From("A").On("try").When(() => true).To("B");
        machine.From("B").On("try").When(() => true).To("A");
        float sum = 0;
        machine.OnEnter("B", change => sum += change.Data<Damage>().Amount);
        machine.OnEnter("A", change => sum += change.TryGetData(out Blow blow) ? 1 : 0);
        var blow = new Blow { Source = "axe" };
        Equal(GarbageOf(() => { machine.Fire(name, s_damage); machine.Fire(name, blow); }), 0);
        Equal(sum, 200 * 3.5f);
    }
}
