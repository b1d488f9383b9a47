#nullable enable
using UnityEngine;

namespace LibFsm.Unity
{
    [AddComponentMenu(""), DefaultExecutionOrder(1000)]
    internal sealed class FixedRunner : Runner
    {
        private void FixedUpdate() => Due()?.RunFixedUpdate();
    }
}
