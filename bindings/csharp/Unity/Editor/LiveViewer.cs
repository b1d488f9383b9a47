#nullable enable
using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;
using System.Runtime.InteropServices;
using UnityEngine;

namespace LibFsm.Unity.Editor
{
    /// <summary>The inspectors' button, which opens the debugger on a running game.</summary>
    internal static class LiveViewer
    {
        private const string Tools = "Packages/com.libfsm.statemachine/Tools~";

        // By file. A server ends by itself once we are gone and its page is closed.
        internal static readonly Dictionary<string, (Process Process, string Address)> Servers =
            new();

        /// <summary>Draws the button.</summary>
        /// <param name="subject">Letters, digits and dashes that tell it from the others.</param>
        /// <param name="stream">Begins to stream its trace to a path.</param>
        public static void Button(string subject, Action<string> stream)
        {
            if (!GUILayout.Button("Debug in the browser")) return;
            string file = $"libfsm-{subject}.trace";
            try
            {
                if (!Servers.TryGetValue(file, out var server) || server.Process.HasExited)
                {
                    Servers[file] = server = Serve(file);
                }
                stream(Path.Combine(Application.temporaryCachePath, file));
                Application.OpenURL(server.Address);
            }
            catch (Exception failure) when (failure is Win32Exception or IOException)
            {
                UnityEngine.Debug.LogError(
                    $"The fsm command did not start: {failure.Message} This package has it for " +
                    "the desktop platforms that it was packed with; else put it on the PATH.");
            }
            catch (FSMException failure)
            {
                UnityEngine.Debug.LogError(failure.Message);
            }
        }

        private static (Process, string) Serve(string file)
        {
            var start = new ProcessStartInfo(FindCommand())
            {
                Arguments = $"view --live --no-browser --attached {file}",
                WorkingDirectory = Application.temporaryCachePath,
                UseShellExecute = false,
                CreateNoWindow = true,
                RedirectStandardInput = true,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
            };
            Process process = Process.Start(start)!;
            return (process, process.StandardOutput.ReadLine() ??
                throw new IOException(process.StandardError.ReadToEnd()));
        }

        private static string FindCommand()
        {
            bool isWindows = RuntimeInformation.IsOSPlatform(OSPlatform.Windows);
            string platform = isWindows ? "win-x64"
                : RuntimeInformation.IsOSPlatform(OSPlatform.OSX) ? "osx" : "linux-x64";
            string folder = Path.GetFullPath($"{Tools}/{platform}");
            string command = Path.Combine(folder, isWindows ? "fsm.exe" : "fsm");
            if (!File.Exists(command)) return "fsm";
            if (isWindows) return command;
            // Unpacking a package need not keep the right to run a file.
            using Process chmod = Process.Start(new ProcessStartInfo("chmod", "+x fsm")
            {
                WorkingDirectory = folder,
                UseShellExecute = false,
            })!;
            chmod.WaitForExit();
            return command;
        }
    }
}
