// What Unity's editor does when scripts are compiled: the native library stays, and all else goes.
using System.IO;
using LibFsm;
using NUnit.Framework;
using static Support;

public class DomainTests
{
    /// <summary>Goes on from the snapshot in a file, and leaves all undisposed.</summary>
    public static int Play(string path)
    {
        FSMSystem machine = Toggle();
        machine.AddVariable("plays");
        machine.OnExit("A", _ => machine.Set("plays", machine.Get("plays") + 1));
        byte[] snapshot = File.ReadAllBytes(path);
        if (snapshot.Length > 0) machine.Restore(snapshot);
        machine.Fire("go");
        machine.Fire("go");
        File.WriteAllBytes(path, machine.Save());
        new Crowd(machine.Chart(), 100).Update(1);
        return (int)machine.Get("plays");
    }

    [Test]
    public void ADomainIsUnloadedAndLoadedAgain()
    {
#if NET
        Assert.Ignore("Only Mono has domains.");
#else
        string[] file = { Path.GetTempFileName() };
        for (int play = 1; play <= 3; play++)
        {
            var domain = System.AppDomain.CreateDomain("Play");
            Equal(domain.ExecuteAssembly(GetType().Assembly.Location, file), play);
            System.AppDomain.Unload(domain);
        }
        File.Delete(file[0]);
#endif
    }
}
