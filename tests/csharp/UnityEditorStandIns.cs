// As much of Unity's editor as the package uses. Internal members are the tests'.
using System;
using System.Collections.Generic;
using UnityEngine;

namespace UnityEditor
{
    public enum MessageType { None, Info, Warning, Error }

    public class AssetImporter : UnityEngine.Object { }

    public class InitializeOnLoadMethodAttribute : Attribute { }

    public static class TypeCache
    {
        /// <summary>The user's scripts. Unity's own result is a TypeCollection.</summary>
        internal static readonly List<Type> Scripts = new();

        public static IEnumerable<Type> GetTypesDerivedFrom<T>() =>
            Scripts.FindAll(type => type.IsSubclassOf(typeof(T)));
    }

    public class CustomEditor : Attribute
    {
        public CustomEditor(Type inspectedType, bool editorForChildClasses) { }
    }

    public static class AssemblyReloadEvents
    {
        public delegate void AssemblyReloadCallback();

        public static event AssemblyReloadCallback beforeAssemblyReload;

        internal static void Announce()
        {
            beforeAssemblyReload?.Invoke();
            beforeAssemblyReload = null;
        }
    }

    public class Editor : ScriptableObject
    {
        public UnityEngine.Object target { get; set; }

        public virtual void OnInspectorGUI() { }

        public virtual bool RequiresConstantRepaint() => false;

        public bool DrawDefaultInspector() => false;
    }

    public sealed class EditorGUILayout
    {
        internal static int TypedNumber;

        public static void LabelField(
            string label, string label2, params GUILayoutOption[] options) =>
            Debug.Log($"{label}: {label2}");

        public static int IntField(string label, int value, params GUILayoutOption[] options) =>
            TypedNumber;

        public static void HelpBox(string message, MessageType type) =>
            Debug.Log($"{type}: {message}");
    }
}

namespace UnityEditor.AssetImporters
{
    public class ScriptedImporterAttribute : Attribute
    {
        public ScriptedImporterAttribute(int version, string ext) { }
    }

    public abstract class ScriptedImporter : AssetImporter
    {
        public abstract void OnImportAsset(AssetImportContext ctx);
    }

    public class AssetImportContext
    {
        public string assetPath { get; internal set; }

        public UnityEngine.Object mainObject { get; private set; }

        public System.Collections.Generic.List<string> Dependencies { get; } = new();

        public void DependsOnSourceAsset(string path) => Dependencies.Add(path);

        public void AddObjectToAsset(string identifier, UnityEngine.Object obj) { }

        public void SetMainObject(UnityEngine.Object obj) => mainObject = obj;

        public void LogImportError(string msg, UnityEngine.Object obj = null) =>
            Debug.LogError(msg, obj);

        public void LogImportWarning(string msg, UnityEngine.Object obj = null) =>
            Debug.LogWarning(msg, obj);
    }
}
