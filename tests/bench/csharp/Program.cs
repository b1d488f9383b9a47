// Runs the workloads on either runtime, from the repository root. Arguments choose among them.
using System;
using System.Linq;
using System.Runtime.InteropServices;

static class Program
{
    static void Main(string[] args)
    {
        string suspend = Environment.GetEnvironmentVariable("MONO_THREADS_SUSPEND");
        Console.WriteLine($"\n{RuntimeInformation.FrameworkDescription} {suspend}");
        bool Chosen(string name) => args.Length == 0 || args.Contains(name);
        if (Chosen("fire")) Fire.Report();
        if (Chosen("sentry")) Sentry.Report();
        if (Chosen("enemies") || Chosen("enemies/update")) Enemies.ReportUpdate();
        if (Chosen("enemies") || Chosen("enemies/fire")) Enemies.ReportFire();
        if (Chosen("enemies") || Chosen("enemies/build")) Enemies.ReportBuilding();
        if (Chosen("enemies") || Chosen("enemies/pool")) Pool.Report();
        if (Chosen("everyday")) Everyday.Report();
        if (Chosen("snapshot")) Snapshots.Report();
    }
}
