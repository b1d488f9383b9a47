using System;
using System.IO;
using System.Net.Sockets;
using System.Text;
using LibFsm.Samples;
using LibFsm.Unity.Editor;
using NUnit.Framework;
using UnityEditor;
using UnityEngine;
using static UnityModel;

public class UnityLiveViewerTests : UnityFixture
{
    private string _project;
    private string _before;

    /// <summary>A project whose package has the command, without the right to run it.</summary>
    [SetUp]
    public void EnterProject()
    {
        _ = Sentry; // It is read from the repository, which we are about to leave.
        _project = Path.Combine(Path.GetTempPath(), Path.GetRandomFileName());
        string built = Path.GetDirectoryName(Environment.GetEnvironmentVariable("LIBFSM_LIBRARY"));
        foreach (string platform in new[] { "linux-x64", "osx" })
        {
            string tools = $"{_project}/Packages/com.libfsm.statemachine/Tools~/{platform}";
            Directory.CreateDirectory(tools);
            File.WriteAllBytes($"{tools}/fsm", File.ReadAllBytes($"{built}/../bin/fsm"));
        }
        _before = Directory.GetCurrentDirectory();
        Directory.SetCurrentDirectory(Application.temporaryCachePath = _project);
    }

    [TearDown]
    public void LeaveProject()
    {
        foreach (var (process, _) in LiveViewer.Servers.Values) process.Kill();
        LiveViewer.Servers.Clear();
        Directory.SetCurrentDirectory(_before);
        Directory.Delete(_project, recursive: true);
    }

    [Test]
    public void TheButtonOpensAMachine()
    {
        var inspector = new FSMInspector { target = Attacker() };
        inspector.OnInspectorGUI();
        Assert.That(LiveViewer.Servers, Is.Empty);
        for (int clicks = 0; clicks < 2; clicks++)
        {
            GUILayout.Clicked = "Debug in the browser";
            inspector.OnInspectorGUI();
        }
        Assert.That(LiveViewer.Servers.Count, Is.EqualTo(1));
        Assert.That(NewsOfOpenedPage(), Does.Contain("distance > 3 is false"));
    }

    [Test]
    public void TheButtonOpensAnAgent()
    {
        var sentries = new Sentries { Chart = Import(Sentry) };
        Play(sentries, 2);
        EditorGUILayout.TypedNumber = 4;
        GUILayout.Clicked = "Debug in the browser";
        new CrowdInspector { target = sentries }.OnInspectorGUI();
        Assert.That(NewsOfOpenedPage(), Does.Contain("agent 4"));
    }

    private static string NewsOfOpenedPage()
    {
        var address = new Uri(Application.OpenedURL);
        Assert.That(address.Host, Is.EqualTo("127.0.0.1"));
        using var client = new TcpClient(address.Host, address.Port);
        byte[] request =
            Encoding.ASCII.GetBytes($"GET /news HTTP/1.1\r\nHost: {address.Authority}\r\n\r\n");
        client.GetStream().Write(request, 0, request.Length);
        return new StreamReader(client.GetStream()).ReadToEnd();
    }
}
