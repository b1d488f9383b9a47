// Runs the suite on either runtime, from the repository root.
using System;
using System.Collections.Generic;
using NUnit.Framework.Api;
using NUnit.Framework.Interfaces;
using NUnit.Framework.Internal;

static class Program
{
    static int Main(string[] args)
    {
        if (args.Length > 0) return LifetimeTests.RunInDomain();
        var runner = new NUnitTestAssemblyRunner(new DefaultTestAssemblyBuilder());
        runner.Load(typeof(Program).Assembly, new Dictionary<string, object>());
        ITestResult all = runner.Run(TestListener.NULL, TestFilter.Empty);
        Report(all);
        Console.WriteLine($"{all.PassCount} passed, {all.FailCount} failed, {all.SkipCount} skipped");
        return all.FailCount == 0 && all.PassCount > 0 ? 0 : 1;
    }

    static void Report(ITestResult result)
    {
        foreach (ITestResult child in result.Children) Report(child);
        if (result.HasChildren || result.ResultState.Status == TestStatus.Passed) return;
        Console.WriteLine($"{result.ResultState} {result.FullName}: {result.Message}\n{result.StackTrace}");
    }
}
