// Holds the binding's own types equal to the declarations that are generated from <fsm/fsm.h>.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using LibFsm;
using NUnit.Framework;
using static Support;

public class HeaderTests
{
    static readonly Type[] s_types = typeof(Chart).Assembly.GetTypes();
    static readonly Type s_native = s_types.Single(type => type.Name == "Native");

    static IEnumerable<MethodInfo> Imports =>
        s_native.GetMethods().Where(method => method.Name.StartsWith("fsm_"));

    static string Layout(Type type) => Join(type.GetFields().Select(field =>
    {
        Type kept = field.FieldType;
        return $"{(kept.IsEnum ? kept.GetEnumUnderlyingType() : kept).Name} {field.Name.ToLower()}";
    }));

    [Test]
    public void TheLibraryHasEveryFunction()
    {
        Assert.That(Imports, Is.Not.Empty);
        foreach (MethodInfo method in Imports) Assert.DoesNotThrow(() => Marshal.Prelink(method));
    }

    [Test]
    public void EveryFunctionIsUsed()
    {
        string sources = string.Concat(Directory
            .GetFiles("bindings/csharp/Runtime", "*.cs", SearchOption.AllDirectories)
            .Select(File.ReadAllText));
        var used = Regex.Matches(sources, @"Native\.(fsm_\w+)").Select(use => use.Groups[1].Value);
        // The package gives a crowd all its columns, and an allocator is for native hosts.
        Equal(Join(Imports.Select(method => method.Name).Except(used)),
            "fsm_set_allocator fsm_crowd_create");
    }

    [TestCase("fsm_agent_change", typeof(AgentChange))]
    [TestCase("fsm_agent_event", typeof(AgentEvent))]
    [TestCase("fsm_agent_action", typeof(AgentAction))]
    public void Rows(string declared, Type own)
    {
        Assert.That(own.IsLayoutSequential);
        Equal(Layout(own), Layout(s_types.Single(type => type.Name == declared)));
    }

    [TestCase(@"FSM_ERROR_(\w+)", typeof(ErrorCode))]
    [TestCase(@"FSM_STATE_(\w+)", typeof(StateKind))]
    [TestCase(@"FSM_TYPE_(\w+)", typeof(VariableType))]
    [TestCase(@"FSM_TRANSITION_(\w+)", typeof(TransitionFlags))]
    [TestCase(@"FSM_DIAGRAM_(\w+)", typeof(DiagramFormat))]
    [TestCase("FSM_(HANDLED|IGNORED|QUEUED|WAITING|REFUSED|DEFERRED)", typeof(Outcome))]
    [TestCase(@"FSM_CHOOSE_(\w+)", typeof(Choose))]
    public void Constants(string pattern, Type type) => Assert.That(
        Enum.GetValues(type).Cast<Enum>().Select(member => $"{member}={member:D}".ToUpper()),
        Is.EquivalentTo(
            from constant in s_native.GetFields()
            let name = Regex.Match(constant.Name, $"^{pattern}$").Groups[1]
            where name.Success
            select $"{name.Value.Replace("_", "")}={constant.GetValue(null)}"));

    [TestCase("crowd_capacity", "MaxAgents")]
    [TestCase("crowd_threads", "MaxThreads")]
    public void Limits(string limit, string field) => Assert.That(
        File.ReadAllText("include/fsm/limits.hpp").Replace("'", ""),
        Does.Contain($"{limit} = {s_native.GetField(field).GetValue(null)};"));
}
