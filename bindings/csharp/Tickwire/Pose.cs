using System;
using System.Numerics;
using System.Runtime.InteropServices;
using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>Where an entity is and how it moves.</summary>
    // Laid out as TwPose is, so that a span of poses crosses to native code without a copy.
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Pose
    {
        /// <summary>Makes a pose from its three parts.</summary>
        public Pose(Vector3 position, Quaternion rotation, Vector3 velocity)
        {
            Position = position;
            Rotation = rotation;
            Velocity = velocity;
        }

        /// <summary>In metres.</summary>
        public Vector3 Position { get; }

        /// <summary>A unit quaternion.</summary>
        public Quaternion Rotation { get; }

        /// <summary>In metres a second.</summary>
        public Vector3 Velocity { get; }

        /// <summary>Makes a pose at rest, with no rotation.</summary>
        public static Pose At(Vector3 position) => new Pose(position, Quaternion.Identity, Vector3.Zero);

        /// <summary>Gives where a child with this pose is, when its parent has that one.</summary>
        public unsafe Pose Within(Pose parent)
        {
            Library.Load();
            Pose pose = this, result;
            NativeMethods.tw_pose_within((TwPose*)&pose, (TwPose*)&parent, (TwPose*)&result).Check();
            return result;
        }

        /// <summary>Gives the pose that a child of that parent needs, to be at this one.</summary>
        public unsafe Pose RelativeTo(Pose parent)
        {
            Library.Load();
            Pose pose = this, result;
            NativeMethods.tw_pose_relative_to((TwPose*)&pose, (TwPose*)&parent, (TwPose*)&result).Check();
            return result;
        }

        /// <inheritdoc/>
        public override string ToString() => $"at {Position}, rotation {Rotation}, velocity {Velocity}";

        internal static uint CountPairs(ReadOnlySpan<EntityId> entities, ReadOnlySpan<Pose> poses)
        {
            if (entities.Length != poses.Length)
            {
                string counts = $"{entities.Length} entities and {poses.Length} poses";
                throw new ArgumentException($"There are {counts}; pass one pose for each entity.", nameof(poses));
            }
            return (uint)entities.Length;
        }
    }
}
