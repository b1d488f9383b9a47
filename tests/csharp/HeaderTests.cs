// Holds the binding's declarations equal to <fsm/fsm.h>.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using LibFsm;
using NUnit.Framework;

public class HeaderTests
{
    public const BindingFlags All = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance;

    static readonly Assembly Core = typeof(Chart).Assembly;
    static readonly string Header = Regex.Replace(File.ReadAllText("include/fsm/fsm.h"), @"(?s)/\*.*?\*/|\bconst\b", "");

    static IEnumerable<Match> Find(string pattern) => Regex.Matches(Header, "(?s)" + pattern);

    static string Managed(string declaration) => Regex.Match(declaration, @"\w+").Value switch
    {
        "int32_t" => "Int32",
        "uint32_t" => "UInt32",
        "double" => "Double",
        "char" => "Byte",
        "void" => "Void",
        "uint64_t" or "fsm_machine" or "fsm_chart" or "fsm_crowd" or "fsm_handle" or "fsm_agent" => "UInt64",
        "fsm_agent_change" => "AgentChange",
        "fsm_agent_action" => "AgentAction",
        var name => name.EndsWith("_hook") ? "IntPtr" : name,
    } + new string('*', declaration.Count(c => c == '*'));

    static string Declared(Match call) => $"{Managed(call.Groups[1].Value)} {call.Groups[2]} "
        + string.Join(",", call.Groups[3].Value.Split(',').Where(p => p != "void").Select(Managed));

    static string Bound(MethodInfo call, string name) =>
        $"{call.ReturnType.Name} {name} " + string.Join(",", call.GetParameters().Select(p => p.ParameterType.Name));

    [Test]
    public void Functions() => Assert.That(
        Core.GetType("LibFsm.Interop.Native").GetMethods().Where(m => m.Name.StartsWith("fsm_")).Select(m => Bound(m, m.Name)),
        Is.EquivalentTo(Find(@"\nFSM_C_API ([\w *]+?)\s*(fsm_\w+)\((.*?)\);").Select(Declared)));

    [Test]
    public void Callbacks() => Assert.That(
        Core.GetTypes().Where(t => t.Name.EndsWith("_hook")).Select(t => Bound(t.GetMethod("Invoke"), t.Name)),
        Is.EquivalentTo(Find(@"typedef (\w+) \(\*(\w+)\)\((.*?)\);").Select(Declared)));

    [Test]
    public void Structs()
    {
        static string Field(string type, string name) => $"{type} {name.ToLowerInvariant()}";
        Assert.That(Find("typedef struct"), Is.Not.Empty);
        foreach (Match declared in Find(@"typedef struct (\w+) \{(.*?);\s*\}"))
        {
            Type type = Core.GetTypes().Single(t => t.Name == Managed(declared.Groups[1].Value));
            Assert.That(type.IsLayoutSequential);
            Assert.That(
                type.GetFields().Select(f => Field((f.FieldType.IsEnum ? Enum.GetUnderlyingType(f.FieldType) : f.FieldType).Name, f.Name)),
                Is.EqualTo(declared.Groups[2].Value.Split(';').Select(f => Field(Managed(f), Regex.Match(f, @"\w+$").Value))));
        }
    }

    [TestCase("ERROR", typeof(ErrorCode))]
    [TestCase("STATE", typeof(StateKind))]
    [TestCase("TYPE", typeof(VariableType))]
    [TestCase("TRANSITION", typeof(TransitionFlags))]
    public void Constants(string prefix, Type type) => Assert.That(
        Enum.GetValues(type).Cast<Enum>().Select(member => $"{member}={member:D}".ToUpperInvariant()),
        Is.EquivalentTo(Find($@"FSM_{prefix}_(\w+) = (-?\d+)").Select(m => $"{m.Groups[1].Value.Replace("_", "")}={m.Groups[2]}")));
}
