// Constants, shared values, symbols and tables.
using LibFsm;
using NUnit.Framework;
using static Support;

public class ValueTests
{
    enum Kind { grunt = 10, archer = 20 }

    static FSMSystem Enemy()
    {
        FSMSystem machine = WithStates("Idle", "Attack");
        machine.AddConstant("SIGHT", 0.1);
        machine.AddConstant("RANGE", "{grunt: 2, archer: 200 * SIGHT}");
        machine.AddVariable("kind", Kind.grunt);
        machine.AddVariable("distance", 10);
        machine.AddShared("hour", 12);
        machine.AddShared("weather", "sun");
        machine.AddSymbol("rain");
        machine.From("Idle").When("distance < RANGE[kind] && hour > 20").To("Attack");
        machine.From("Idle").On("become").Do("kind = _event.data").Stay();
        return machine;
    }

    [Test]
    public void TheCatalogListsThem()
    {
        using FSMSystem machine = Enemy();
        using Chart chart = machine.Chart();
        Equal(string.Join("; ", (object[])chart.Constants),
            "SIGHT = 0.1; RANGE = {grunt: 2, archer: 20}");
        Equal(Join(chart.Symbols), "grunt archer sun rain");
        Equal(chart.ConstantInfo("RANGE").Entries[1], ((int)chart.SymbolId(Kind.archer), 20.0));
        Equal((chart.IsShared("hour"), chart.IsShared("kind")), (true, false));
        Equal(chart.SymbolIn(chart.SymbolData("rain")), "rain");
        Assert.That(chart.SymbolIn(1), Is.Null);
    }

    [Test]
    public void AMachineTakesAndGivesNames()
    {
        using FSMSystem machine = Enemy();
        machine.Fire("become", machine.SymbolData(Kind.archer));
        Equal(machine.GetSymbol("kind"), "archer");
        machine.Set("kind", "grunt");
        machine.Set("hour", 22);
        machine.Update(0);
        Equal(machine.Current.Text, "Idle");
        machine.Set("kind", Kind.archer);
        machine.Update(0);
        Equal((machine.Current.Text, machine.Get("SIGHT")), ("Attack", 0.1));
        Assert.That(() => machine.Set("kind", "mage"), Throws.Exception.Message.Contains("mage"));
        Assert.That(() => machine.Set("hour", "sun"), Throws.Exception.Message.Contains("hour"));
        Assert.That(() => machine.Set("SIGHT", 1), Throws.Exception.Message.Contains("constant"));
    }

    [Test]
    public void ACrowdHasOneSharedValueAndAColumnOfIds()
    {
        using FSMSystem machine = Enemy();
        using Chart chart = machine.Chart();
        using var crowd = new Crowd(chart, 3);
        crowd.Column<int>("kind")[1] = (int)crowd.SymbolId(Kind.archer);
        crowd.Set(crowd.AgentAt(2), "kind", Kind.archer);
        crowd.Set("hour", 22);
        crowd.Set("weather", "rain");
        crowd.Update(0);
        Equal(crowd.CountIn("Attack"), 2);
        Equal(crowd.GetSymbol(crowd.AgentAt(1), "kind"), "archer");
        Equal((crowd.Get("hour"), crowd.GetSymbol("weather")), (22.0, "rain"));
        Assert.That(
            () => { crowd.Column<double>("hour"); }, Throws.Exception.Message.Contains("shared"));
    }
}
