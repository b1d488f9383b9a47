#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using UnityEditor.AssetImporters;

namespace LibFsm.Unity.Editor
{
    /// <summary>
    /// Makes each <c>.scxml</c> file a chart asset, and reports its faults by line. The asset holds
    /// the files of its parts too, and is imported again when one of them changes.
    /// </summary>
    [ScriptedImporter(2, "scxml")]
    public sealed class ScxmlImporter : ScriptedImporter
    {
        public override void OnImportAsset(AssetImportContext context)
        {
            // A faulty file is still an asset, so that references to it survive.
            byte[] source = File.ReadAllBytes(context.assetPath);
            var parts = new SortedDictionary<string, byte[]>(StringComparer.Ordinal);
            Check(context, source, path =>
            {
                // Also on one that is missing, so that adding it mends the chart.
                context.DependsOnSourceAsset(path);
                return File.Exists(path) ? parts[path] = File.ReadAllBytes(path) : null;
            });
            ChartAsset asset = ChartAsset.Create(source, context.assetPath, parts);
            context.AddObjectToAsset("chart", asset);
            context.SetMainObject(asset);
        }

        private static void Check(
            AssetImportContext context, byte[] source, Func<string, byte[]?> resolver)
        {
            try
            {
                using Chart chart = Chart.Parse(source, context.assetPath, resolver);
                foreach (string warning in chart.Check()) context.LogImportWarning(warning);
            }
            catch (ChartException exception)
            {
                foreach (Diagnostic error in exception.Diagnostics)
                {
                    context.LogImportError($"{error}");
                }
            }
            catch (Exception exception) when (exception is FSMException or IOException)
            {
                context.LogImportError($"{context.assetPath}: {exception.Message}");
            }
            catch (DllNotFoundException)
            {
                context.LogImportWarning(
                    $"{context.assetPath}: not checked, and without parts: libfsm is not loaded");
            }
        }
    }
}
