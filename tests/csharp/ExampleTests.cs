using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using NUnit.Framework;

public class ExampleTests
{
    static IEnumerable<string> Examples =>
        Directory.GetFiles("examples/csharp", "*.cs").Select(Path.GetFileNameWithoutExtension);

    [TestCaseSource(nameof(Examples))]
    public void PrintsWhatIsExpected(string name)
    {
        TextWriter console = Console.Out;
        var printed = new StringWriter { NewLine = "\n" };
        Console.SetOut(printed);
        try
        {
            Type.GetType(name).GetMethod("Main").Invoke(null, null);
        }
        finally
        {
            Console.SetOut(console);
        }
        Support.Equal(printed.ToString(), File.ReadAllText($"examples/csharp/{name}.expected"));
    }
}
