// As much of Unity's physics and input as the samples use. The tests move the body themselves.
using System;

namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;

        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
    }

    public struct Mathf
    {
        public static float Abs(float f) => Math.Abs(f);
    }

    public struct ContactFilter2D
    {
        public bool useNormalAngle;
        public float minNormalAngle, maxNormalAngle;
    }

    public struct ContactPoint2D
    {
        public Vector2 normal { get; internal set; }
    }

    public class Collision2D
    {
        internal Vector2 Normal;

        public ContactPoint2D GetContact(int index) => new() { normal = Normal };
    }

    /// <summary>Unity's is only a Component, but our objects hold only behaviours.</summary>
    public sealed class Rigidbody2D : Behaviour
    {
        internal bool IsOnFloor;

        public Vector2 velocity { get; set; }

        public float gravityScale { get; set; } = 1;

        public bool freezeRotation { get; set; }

        public bool IsTouching(ContactFilter2D contactFilter) =>
            IsOnFloor && contactFilter is { minNormalAngle: <= 90, maxNormalAngle: >= 90 };
    }

    public class Input
    {
        internal static float Axis;
        internal static int FrameOfPress = -1;

        public static float GetAxisRaw(string axisName) => Axis;

        public static bool GetButtonDown(string buttonName) => FrameOfPress == Time.frameCount;
    }

    public sealed class RequireComponent : Attribute
    {
        public RequireComponent(Type requiredComponent) { }
    }
}
