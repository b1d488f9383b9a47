#nullable enable
using UnityEngine;

namespace LibFsm.Unity
{
    [AddComponentMenu(""), DefaultExecutionOrder(1000)]
    internal sealed class LateRunner : Runner
    {
        private void LateUpdate() => Due()?.RunLateUpdate();
    }
}
