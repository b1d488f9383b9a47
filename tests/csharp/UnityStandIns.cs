// As much of Unity as the package uses, with Unity's signatures. Internal members are the tests'.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace UnityEngine
{
    public class Object
    {
        public string name { get; set; }
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject =>
            Activator.CreateInstance<T>();
    }

    public class Component : Object
    {
        internal Component[] Siblings = { };

        public bool TryGetComponent<T>(out T component) =>
            (component = Siblings.OfType<T>().FirstOrDefault()) != null;
    }

    public class Behaviour : Component { }

    public sealed class Coroutine
    {
        internal IEnumerator Steps;
    }

    public class MonoBehaviour : Behaviour
    {
        internal readonly List<Coroutine> Coroutines = new();

        public Coroutine StartCoroutine(IEnumerator routine)
        {
            if (!routine.MoveNext()) return null;
            Coroutines.Add(new Coroutine { Steps = routine });
            return Coroutines.Last();
        }

        public void StopCoroutine(Coroutine routine) => Coroutines.Remove(routine);

        internal void ResumeCoroutines() => Coroutines.ToList()
            .FindAll(routine => !routine.Steps.MoveNext())
            .ForEach(StopCoroutine);
    }

    public class Animator : Behaviour
    {
        internal readonly List<int> Fades = new();

        public static int StringToHash(string name) => name.GetHashCode();

        public string GetLayerName(int layerIndex) => "Base Layer";

        public bool HasState(int layerIndex, int stateID) =>
            stateID != StringToHash("Base Layer.Idle");

        public void CrossFadeInFixedTime(
            int stateHashName, float fixedTransitionDuration, int layer) =>
            Fades.Add(stateHashName);
    }

    public class Time
    {
        public static float deltaTime => 1;
    }

    public class Debug
    {
        /// <summary>All that the console and the inspector showed.</summary>
        internal static readonly List<string> Lines = new();

        public static void Log(object message) => Lines.Add($"{message}");

        public static void LogWarning(object message, Object context) => Log($"Warning: {message}");

        public static void LogError(object message, Object context) => Log($"Error: {message}");

        public static void LogException(Exception exception, Object context) => Log(exception);
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class SerializeField : Attribute { }

    public sealed class HideInInspector : Attribute { }

    public sealed class GUILayoutOption { }
}

namespace UnityEditor
{
    public enum MessageType { None, Info, Warning, Error }

    public class AssetImporter : UnityEngine.Object { }

    public class InitializeOnLoadMethodAttribute : Attribute { }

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

        public void AddObjectToAsset(string identifier, UnityEngine.Object obj) { }

        public void SetMainObject(UnityEngine.Object obj) => mainObject = obj;

        public void LogImportError(string msg, UnityEngine.Object obj = null) =>
            Debug.LogError(msg, obj);

        public void LogImportWarning(string msg, UnityEngine.Object obj = null) =>
            Debug.LogWarning(msg, obj);
    }
}
