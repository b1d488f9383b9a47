// What Unity's manual says that the engine and the editor do to components and assets.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.ExceptionServices;
using LibFsm.Unity;
using LibFsm.Unity.Editor;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;
using UnityEngine.Serialization;
using static Support;

static class UnityModel
{
    static double s_physicsDebt;

    /// <summary>Calls only the most derived method of that name, if there is one.</summary>
    public static void Send(object target, string message) => Send(target, message, null);

    public static void Send(object target, string message, object[] arguments)
    {
        MethodInfo method = Lineage(target.GetType())
            .Select(type => type.GetMethod(message, Any)).FirstOrDefault(found => found != null);
        try
        {
            method?.Invoke(target, arguments);
        }
        catch (TargetInvocationException wrapped)
        {
            ExceptionDispatchInfo.Throw(wrapped.InnerException);
        }
    }

    /// <summary>Enables the component, and runs frames for all of its object.</summary>
    public static T Play<T>(T component, int frames = 0) where T : Behaviour
    {
        component.enabled = true;
        Frames(component, frames);
        return component;
    }

    public static void Frames(Behaviour any, int count = 1)
    {
        for (int frame = 0; frame < count; frame++) Frame(new[] { any.gameObject }, Send);
    }

    /// <summary>For all objects. An exception is only logged, as in Unity.</summary>
    public static void SceneFrame() => Frame(GameObject.Scene.ToArray(), (component, message) =>
    {
        try { Send(component, message); }
        catch (Exception exception) { Debug.LogException(exception, component); }
    });

    public static void SetClock(float frame, float physicsStep) =>
        (Time.timeScale, Time.unscaledDeltaTime, Time.fixedDeltaTime, s_physicsDebt) =
            (1, frame, physicsStep, 0);

    /// <summary>Sets the fields that a saved scene names, by present or former name.</summary>
    public static T LoadFromScene<T>(T component, Dictionary<string, object> saved)
    {
        foreach (FieldInfo info in SerializedFields(typeof(T)))
        {
            if (!info.IsPublic && !info.IsDefined(typeof(SerializeField))) continue;
            string name = info.GetCustomAttributes<FormerlySerializedAsAttribute>()
                .Select(former => former.oldName).Prepend(info.Name)
                .FirstOrDefault(saved.ContainsKey);
            if (name != null) info.SetValue(component, saved[name]);
        }
        return component;
    }

    public static void LoadScripts()
    {
        var methods = typeof(ChartAsset).Assembly.GetTypes()
            .SelectMany(type => type.GetMethods(Any))
            .Where(method => method.IsDefined(typeof(InitializeOnLoadMethodAttribute)));
        foreach (MethodInfo method in methods) method.Invoke(null, null);
    }

    /// <summary>Returns the component that takes this one's place, not yet enabled.</summary>
    public static T ReloadScripts<T>(T component) where T : ChartBehaviour, new()
    {
        AssemblyReloadEvents.Announce();
        component.enabled = false;
        if (component.Chart != null) Send(component.Chart, "OnDisable");
        var successor = new T();
        CopySerialized(component, successor);
        LoadScripts();
        return successor;
    }

    public static ChartAsset Import(string scxml)
    {
        var context = new AssetImportContext { assetPath = Path.GetTempFileName() };
        File.WriteAllText(context.assetPath, scxml);
        new ScxmlImporter().OnImportAsset(context);
        File.Delete(context.assetPath);
        return (ChartAsset)context.mainObject;
    }

    public static void Reimport(ChartAsset asset, string scxml) =>
        CopySerialized(Import(scxml), asset);

    static void Frame(GameObject[] objects, Action<Behaviour, string> send)
    {
        List<Behaviour> All() => objects.SelectMany(each => each.Components)
            .OrderBy(each => each.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0)
            .ToList();
        void Broadcast(string message)
        {
            foreach (Behaviour component in All().Where(each => each.isActiveAndEnabled))
            {
                if (message == "Start" && component.HasStarted) continue;
                component.HasStarted = true;
                send(component, message);
            }
        }

        Time.frameCount++;
        Broadcast("Start");
        for (s_physicsDebt += Time.deltaTime; s_physicsDebt >= Time.fixedDeltaTime;)
        {
            s_physicsDebt -= Time.fixedDeltaTime;
            Broadcast("FixedUpdate");
        }
        Broadcast("Update");
        foreach (MonoBehaviour host in All().OfType<MonoBehaviour>()) host.ResumeCoroutines();
        Broadcast("LateUpdate");
    }

    static IEnumerable<Type> Lineage(Type type)
    {
        for (; type != null; type = type.BaseType) yield return type;
    }

    /// <summary>As for a reload: private fields too, but no delegates or plain objects.</summary>
    static List<FieldInfo> SerializedFields(Type script)
    {
        static bool IsKept(Type type) => type.IsPrimitive || type.IsEnum
            || type == typeof(string) || type == typeof(byte[])
            || type.IsSubclassOf(typeof(UnityEngine.Object));

        var fields = Lineage(script).SelectMany(type => type.GetFields(Any))
            .Where(info => !info.IsStatic && !info.IsInitOnly && IsKept(info.FieldType)
                && !info.IsDefined(typeof(NonSerializedAttribute)))
            .ToList();
        string twice =
            fields.GroupBy(info => info.Name).FirstOrDefault(same => same.Count() > 1)?.Key;
        return twice == null ? fields : throw new NotSupportedException(
            $"The same field name is serialized multiple times: {twice}");
    }

    public static void CopySerialized(object from, object to)
    {
        foreach (FieldInfo info in SerializedFields(from.GetType()))
        {
            object empty = info.FieldType == typeof(byte[]) ? Array.Empty<byte>() : null;
            info.SetValue(to, info.GetValue(from) ?? empty);
        }
    }
}
