#nullable enable
using UnityEngine;

namespace LibFsm.Unity
{
    [AddComponentMenu(""), DefaultExecutionOrder(1000)]
    internal sealed class ChartRunner : Runner
    {
        private void Update() => Due()?.RunUpdate();

        private void OnDestroy() => Target?.DropKept();
    }
}
