#nullable enable
using System;
using System.IO;
using UnityEditor.AssetImporters;

namespace LibFsm.Unity.Editor
{
    /// <summary>
    /// Makes each <c>.scxml</c> file a chart asset, and reports its faults by line.
    /// </summary>
    [ScriptedImporter(1, "scxml")]
    public sealed class ScxmlImporter : ScriptedImporter
    {
        public override void OnImportAsset(AssetImportContext context)
        {
            // A faulty file is still an asset, so that references to it survive.
            byte[] source = File.ReadAllBytes(context.assetPath);
            ChartAsset asset = ChartAsset.Create(source, context.assetPath);
            context.AddObjectToAsset("chart", asset);
            context.SetMainObject(asset);
            try
            {
                using Chart chart = Chart.Parse(source, context.assetPath);
                foreach (string warning in chart.Check()) context.LogImportWarning(warning);
            }
            catch (ChartException exception)
            {
                foreach (Diagnostic error in exception.Diagnostics)
                {
                    context.LogImportError($"{error}");
                }
            }
            catch (FSMException exception)
            {
                context.LogImportError($"{context.assetPath}: {exception.Message}");
            }
            catch (DllNotFoundException)
            {
                context.LogImportWarning($"{context.assetPath}: not checked: libfsm is not loaded");
            }
        }
    }
}
