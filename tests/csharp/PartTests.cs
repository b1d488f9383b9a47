using System;
using System.IO;
using System.Text;
using LibFsm;
using LibFsm.Unity;
using LibFsm.Unity.Editor;
using NUnit.Framework;
using UnityEditor.AssetImporters;
using static Support;

public class PartTests
{
    enum Swing { Windup, Strike, hits }

    [Test]
    public void TheHandleSpeaksThePartsNames()
    {
        using Chart swing = Chart.Load("examples/charts/parts/swing.scxml");
        int strikes = 0;
        using var ogre = new FSMSystem();
        ogre.AddVariable("energy", 100);
        ogre.AddState("Idle");
        Part slam = ogre.Mount(
            "Slam", swing, new Param("WINDUP", 0.75), Param.Location("stamina", "energy"));
        ogre.AddTransition("Idle", "slam", "Slam");
        ogre.AddTransition("Slam", "done.state.Slam", "Idle");
        slam.OnEnter(Swing.Strike, _ => strikes++);

        ogre.Fire("slam");
        ogre.Update(0.5);
        Equal((slam.IsIn(Swing.Windup), slam.TimeInState(Swing.Windup)), (true, 0.5));
        slam.Set(Swing.hits, 4);
        ogre.Update(0.25);
        Equal((strikes, slam.Get(Swing.hits), slam.Get("stamina")), (1, 5, 90));
        Equal(slam.Get("WINDUP"), 0.75);
        Equal(ogre.Current.Id, ogre.Part("Slam").StateId(Swing.Strike));

        long before = GC.GetAllocatedBytesForCurrentThread();
        slam.Set(Swing.hits, slam.Get(Swing.hits) + slam.TimeInState(Swing.Windup));
        slam.IsIn(Swing.Strike);
        Equal(GC.GetAllocatedBytesForCurrentThread(), before);
    }

    [Test]
    public void ParametersAndOptions()
    {
        using Chart part = Chart.Parse(Scxml(@"<data id='n'/><data id='kind' expr=""'none'""/>
            <state id='A'><transition event='ask' cond=""kind == 'Strike'""/></state>"));
        using FSMSystem machine = WithStates("Top");
        var options = new StateOptions { Parent = "Top" };
        Part use = machine.Mount(
            "P", part, options, new Param("n", "2 * 3"), new Param("kind", Swing.Strike));
        Equal((machine.Fire("ask"), use.Get("n")), (Outcome.Handled, 6));
        use.Set("kind", "none");
        Equal(use.GetSymbol("kind"), "none");
        Fails(ErrorCode.UnknownName, () => machine.Mount("Q", part, new Param("m", true)));
        Equal(Join(machine.States), "Top P P/A");
    }

    [Test]
    public void AResolverGivesTheFiles()
    {
        string main = Scxml("<state id='A' fsm:src='leaf.xml'/>");
        byte[] Find(string path) =>
            path == "ai/leaf.xml" ? Encoding.UTF8.GetBytes(Scxml("<state id='X'/>")) : null;
        Equal(Join(Chart.Parse(main, "ai/main.scxml", Find).States), "A A/X");
        Assert.Throws<ChartException>(() => Chart.Parse(main, "main.scxml", Find));
        Assert.Throws<IOException>(() => Chart.Parse(main, "m", _ => throw new IOException()));
    }

    [Test]
    public void AnAssetHoldsItsPartsAndDependsOnThem()
    {
        string folder = Path.Combine(Path.GetTempPath(), Path.GetRandomFileName());
        Directory.CreateDirectory(folder);
        (string main, string leaf) = ($"{folder}/main.scxml", $"{folder}/leaf.scxml");
        ChartAsset Import()
        {
            var context = new AssetImportContext { assetPath = main };
            new ScxmlImporter().OnImportAsset(context);
            Equal(Join(context.Dependencies), leaf);
            return (ChartAsset)context.mainObject;
        }

        File.WriteAllText(main, Scxml("<state id='A' fsm:src='leaf.scxml'/>"));
        UnityEngine.Debug.Lines.Clear();
        Import();
        Assert.That(UnityEngine.Debug.Lines, Has.One.Contains("no file"));
        UnityEngine.Debug.Lines.Clear();

        File.WriteAllText(leaf, Scxml("<state id='X'/>"));
        ChartAsset asset = Import();
        File.WriteAllText(leaf, Scxml("<state id='Y'/>"));
        ChartAsset edited = Import();
        Directory.Delete(folder, true);
        Equal(Join(asset.Chart.States), "A A/X");
        UnityModel.CopySerialized(edited, asset);
        Equal(Join(asset.Chart.States), "A A/Y");
    }
}
