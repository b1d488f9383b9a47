// What Unity's manual says that the editor does to components and assets.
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
using static Support;

static class UnityEditorModel
{
    public static void Send(object target, params string[] messages)
    {
        foreach (string message in messages)
        {
            MethodInfo method = Lineage(target.GetType())
                .Select(type => type.GetMethod(message, Any)).First(found => found != null);
            try
            {
                method.Invoke(target, null);
            }
            catch (TargetInvocationException wrapped)
            {
                ExceptionDispatchInfo.Throw(wrapped.InnerException);
            }
        }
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
        Send(component, "OnDisable");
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

    static IEnumerable<Type> Lineage(Type type)
    {
        for (; type != null; type = type.BaseType) yield return type;
    }

    /// <summary>As for a reload: private fields too, but no delegates or plain objects.</summary>
    static void CopySerialized(object from, object to)
    {
        var fields = Lineage(from.GetType()).SelectMany(type => type.GetFields(Any)).Where(field =>
            !field.IsStatic && !field.IsInitOnly
            && !field.IsDefined(typeof(NonSerializedAttribute)));
        foreach (FieldInfo field in fields)
        {
            Type type = field.FieldType;
            object value = field.GetValue(from);
            if (type == typeof(byte[])) field.SetValue(to, value ?? Array.Empty<byte>());
            bool isKept = type.IsPrimitive || value is string or UnityEngine.Object;
            if (isKept) field.SetValue(to, value);
        }
    }
}
