// As much of Unity as the package uses, with Unity's signatures. Internal members are the tests'.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public enum HideFlags { None = 0, HideInInspector = 2, DontSaveInEditor = 4 }

    public enum LogType { Error, Assert, Warning, Log, Exception }

    public class Object
    {
        internal bool IsDestroyed;

        public string name { get; set; }

        public HideFlags hideFlags { get; set; }

        /// <summary>A destroyed object equals null.</summary>
        public static bool operator ==(Object x, Object y) =>
            ReferenceEquals(x, y) || (x is null && y.IsDestroyed) || (y is null && x.IsDestroyed);

        public static bool operator !=(Object x, Object y) => !(x == y);

        public static void Destroy(Object obj)
        {
            if (obj is GameObject whole)
            {
                whole.SetActive(false);
                whole.Components.ToList().ForEach(Destroy);
                GameObject.Scene.Remove(whole);
                obj.IsDestroyed = true;
                return;
            }
            var behaviour = (Behaviour)obj;
            behaviour.enabled = false;
            UnityModel.Send(behaviour, "OnDestroy");
            behaviour.gameObject.Components.Remove(behaviour);
            obj.IsDestroyed = true;
        }

        public override bool Equals(object other) => ReferenceEquals(this, other);

        public override int GetHashCode() => base.GetHashCode();
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject =>
            Activator.CreateInstance<T>();
    }

    public sealed class GameObject : Object
    {
        /// <summary>Those with a name. The others run only when a test says so.</summary>
        internal static readonly List<GameObject> Scene = new();

        internal readonly List<Behaviour> Components = new();

        public GameObject(string name)
        {
            this.name = name;
            Scene.Add(this);
        }

        internal GameObject() { }

        public bool activeInHierarchy { get; private set; } = true;

        public T AddComponent<T>() where T : Component =>
            (T)(Component)Add((Behaviour)Activator.CreateInstance(typeof(T)));

        public void SetActive(bool value)
        {
            if (activeInHierarchy == value) return;
            activeInHierarchy = value;
            foreach (Behaviour component in Components.ToList())
            {
                if (!value) (component as MonoBehaviour)?.StopAllCoroutines();
                if (component.enabled) UnityModel.Send(component, value ? "OnEnable" : "OnDisable");
            }
        }

        internal T Add<T>(T component) where T : Behaviour
        {
            Components.Add(component);
            component.gameObject = this;
            component.enabled = true;
            return component;
        }
    }

    public class Component : Object
    {
        [field: NonSerialized]
        public GameObject gameObject { get; internal set; }

        public T[] GetComponents<T>() => gameObject.Components.OfType<T>().ToArray();

        public T GetComponent<T>() => GetComponents<T>().FirstOrDefault();

        public bool TryGetComponent<T>(out T component) =>
            (component = GetComponents<T>().FirstOrDefault()) != null;
    }

    /// <summary>A new one is disabled, on an object of its own.</summary>
    public class Behaviour : Component
    {
        [NonSerialized] internal bool HasStarted;
        [NonSerialized] bool _isEnabled;

        public Behaviour() => gameObject = new GameObject { Components = { this } };

        public bool enabled
        {
            get => _isEnabled;
            set
            {
                if (_isEnabled == value) return;
                _isEnabled = value;
                if (!gameObject.activeInHierarchy) return;
                UnityModel.Send(this, value ? "OnEnable" : "OnDisable");
            }
        }

        public bool isActiveAndEnabled => enabled && gameObject.activeInHierarchy;
    }

    public sealed class Coroutine
    {
        internal IEnumerator Steps;
        internal Coroutine Waiter;
        internal int DueFrame;
    }

    public sealed class WaitForSeconds
    {
        internal readonly float Seconds;

        public WaitForSeconds(float seconds) => Seconds = seconds;
    }

    /// <summary>
    /// A stopped coroutine is dropped and never disposed, so its finally blocks do not run. One
    /// that throws is logged, and what waits for it never goes on.
    /// </summary>
    public class MonoBehaviour : Behaviour
    {
        internal readonly List<Coroutine> Coroutines = new();

        public Coroutine StartCoroutine(IEnumerator routine)
        {
            if (!gameObject.activeInHierarchy)
            {
                Debug.LogError("Coroutine couldn't be started: the game object is inactive");
                return null;
            }
            var coroutine = new Coroutine { Steps = routine };
            Coroutines.Add(coroutine);
            Resume(coroutine);
            return Coroutines.Contains(coroutine) ? coroutine : null;
        }

        public void StopCoroutine(Coroutine routine) => Coroutines.Remove(routine);

        public void StopAllCoroutines() => Coroutines.Clear();

        internal void ResumeCoroutines() =>
            Coroutines.FindAll(coroutine => coroutine.DueFrame <= Time.frameCount).ForEach(Resume);

        void Resume(Coroutine coroutine)
        {
            if (!Coroutines.Contains(coroutine)) return;
            coroutine.DueFrame = int.MaxValue;
            try
            {
                if (coroutine.Steps.MoveNext())
                {
                    Wait(coroutine);
                    return;
                }
            }
            catch (Exception exception)
            {
                StopCoroutine(coroutine);
                Debug.Log(exception);
                Application.Announce(exception, "UnityEngine.SetupCoroutine.InvokeMoveNext");
                return;
            }
            StopCoroutine(coroutine);
            Resume(coroutine.Waiter);
        }

        void Wait(Coroutine coroutine)
        {
            object awaited = coroutine.Steps.Current;
            if (awaited is IEnumerator nested) awaited = StartCoroutine(nested);
            int frames = awaited is WaitForSeconds wait ? (int)(wait.Seconds / Time.deltaTime) : 1;
            if (awaited is Coroutine other) other.Waiter = coroutine;
            else coroutine.DueFrame = Time.frameCount + frames;
        }
    }

    public class RuntimeAnimatorController : Object
    {
        /// <summary>Full paths, such as "Base Layer.Combat.Attack", all in one layer.</summary>
        internal string[] States;
    }

    /// <summary>A state answers to the hash of its full path, and to that of its name.</summary>
    public class Animator : Behaviour
    {
        /// <summary>The full paths of the states that were played.</summary>
        internal readonly List<string> Fades = new();

        public RuntimeAnimatorController runtimeAnimatorController { get; set; }

        public int layerCount => runtimeAnimatorController == null ? 0 : 1;

        public static int StringToHash(string name) => name.GetHashCode();

        public string GetLayerName(int layerIndex) =>
            runtimeAnimatorController?.States[0].Split('.')[0];

        public bool HasState(int layerIndex, int stateID) => Find(stateID) != null;

        public void CrossFadeInFixedTime(
            int stateHashName, float fixedTransitionDuration, int layer) =>
            Fades.Add(Find(stateHashName));

        string Find(int hash) => runtimeAnimatorController?.States.FirstOrDefault(
            path => hash == StringToHash(path) || hash == StringToHash(path.Split('.')[^1]));
    }

    public class Time
    {
        public static float timeScale { get; set; } = 1;

        public static float unscaledDeltaTime { get; internal set; } = 1;

        public static float fixedDeltaTime { get; set; } = 0.5f;

        public static float deltaTime => timeScale * unscaledDeltaTime;

        public static int frameCount { get; internal set; }
    }

    public class Application
    {
        public delegate void LogCallback(string condition, string stackTrace, LogType type);

        public static event LogCallback logMessageReceived;

        public static string temporaryCachePath { get; internal set; }

        internal static string OpenedURL { get; private set; }

        public static void OpenURL(string url) => OpenedURL = url;

        internal static void Announce(Exception exception, string stackTrace) =>
            Announce(
                $"{exception.GetType().Name}: {exception.Message}", stackTrace, LogType.Exception);

        internal static void Announce(string message, string stackTrace, LogType type) =>
            logMessageReceived?.Invoke(message, stackTrace, type);
    }

    public class Debug
    {
        /// <summary>All that the console and the inspector showed.</summary>
        internal static readonly List<string> Lines = new();

        public static void Log(object message) => Lines.Add($"{message}");

        public static void LogWarning(object message, Object context) => Log($"Warning: {message}");

        public static void LogError(object message)
        {
            Log($"Error: {message}");
            Application.Announce($"{message}", "", LogType.Error);
        }

        public static void LogError(object message, Object context) => LogError(message);

        public static void LogException(Exception exception, Object context)
        {
            Log(exception);
            Application.Announce(exception, exception.StackTrace ?? "");
        }
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class SerializeField : Attribute { }

    public sealed class HideInInspector : Attribute { }

    public sealed class AddComponentMenu : Attribute
    {
        public AddComponentMenu(string menuName) { }
    }

    public class DefaultExecutionOrder : Attribute
    {
        public DefaultExecutionOrder(int order) => this.order = order;

        public int order { get; }
    }

    public sealed class GUILayoutOption { }

    public class GUILayout
    {
        /// <summary>The text of the button that is clicked when it is next drawn.</summary>
        internal static string Clicked;

        public static bool Button(string text, params GUILayoutOption[] options)
        {
            if (text != Clicked) return false;
            Clicked = null;
            return true;
        }
    }
}

namespace UnityEngine.Serialization
{
    [AttributeUsage(AttributeTargets.Field, AllowMultiple = true)]
    public class FormerlySerializedAsAttribute : Attribute
    {
        public FormerlySerializedAsAttribute(string oldName) => this.oldName = oldName;

        public string oldName { get; }
    }
}
