using System.Numerics;
using System.Runtime.InteropServices;

namespace Tickwire
{
    /// <summary>Where a part of an entity, such as a turret, is on that entity.</summary>
    // Laid out as TwChildPose is.
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ChildPose
    {
        /// <summary>Makes a child pose from its parts.</summary>
        public ChildPose(Vector3 position, Quaternion rotation) => (Position, Rotation) = (position, rotation);

        /// <summary>In metres.</summary>
        public Vector3 Position { get; }

        /// <summary>A unit quaternion.</summary>
        public Quaternion Rotation { get; }
    }
}
