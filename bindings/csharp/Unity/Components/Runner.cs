#nullable enable
using UnityEngine;

namespace LibFsm.Unity
{
    /// <summary>
    /// A hidden component that hands one of Unity's messages to a <see cref="ChartBehaviour"/>.
    /// Unity calls only a class's most derived <c>Update</c>, so such names are left to the user's
    /// subclass. Each message costs the engine a call, so each has a runner of its own.
    /// </summary>
    internal abstract class Runner : MonoBehaviour
    {
        // Serialized, so that a clone's runner points at the clone.
        [SerializeField] private ChartBehaviour? _target;

        /// <summary>A destroyed component equals null, but still has its fields.</summary>
        protected ChartBehaviour? Target => _target;

        /// <summary>Gives the component a runner, unless it has one.</summary>
        public static T Serve<T>(ChartBehaviour target) where T : Runner
        {
            foreach (T runner in target.GetComponents<T>())
            {
                if (runner._target == target) return runner;
            }
            T added = target.gameObject.AddComponent<T>();
            added.hideFlags = HideFlags.HideInInspector | HideFlags.DontSaveInEditor;
            added._target = target;
            return added;
        }

        /// <summary>Null unless it is to be run.</summary>
        protected ChartBehaviour? Due()
        {
            if (_target != null) return _target.isActiveAndEnabled ? _target : null;
            Destroy(this);
            return null;
        }
    }
}
