// Runs the suite on either runtime, from the repository root. Arguments choose tests by name.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Security;
using NUnit.Framework.Api;
using NUnit.Framework.Interfaces;
using NUnit.Framework.Internal;

static class Program
{
    static int Main(string[] args)
    {
        if (!AppDomain.CurrentDomain.IsDefaultAppDomain()) return DomainTests.Play(args[0]);

        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        var runner = new NUnitTestAssemblyRunner(new DefaultTestAssemblyBuilder());
        runner.Load(typeof(Program).Assembly, new Dictionary<string, object>());
        string names = SecurityElement.Escape(string.Join("|", args));
        ITestResult all = runner.Run(
            TestListener.NULL,
            TestFilter.FromXml($"<filter><test re='1'>.*({names})</test></filter>"));
        Report(all);
        Console.WriteLine(
            $"{System.Runtime.InteropServices.RuntimeInformation.FrameworkDescription}: "
            + $"{all.PassCount} passed, {all.FailCount} failed, {all.SkipCount} skipped");
        return all.FailCount == 0 && all.PassCount > 0 ? 0 : 1;
    }

    static void Report(ITestResult result)
    {
        foreach (ITestResult child in result.Children) Report(child);
        if (result.HasChildren || result.ResultState.Status == TestStatus.Passed) return;
        Console.WriteLine($"{result.ResultState} {result.FullName}: {result.Message}");
        if (result.ResultState.Status == TestStatus.Failed) Console.WriteLine(result.StackTrace);
    }
}
